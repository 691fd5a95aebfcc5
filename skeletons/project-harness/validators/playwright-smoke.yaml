# yaml-language-server: $schema=../cache/schemas/smoke.json
server:
  command: yarn next:serve
  url: http://localhost:3000

# Add the routes that the feature brings, with what each must show:
#   - path: /tides
#     expect:
#       visibleText: [High water]
routes:
  - name: home
    path: /

forbidden:
  visibleText:
    - Application error
    - Unhandled Runtime Error
    - Internal Server Error

# defaults:
#   timeoutMs: 30000
#   hydrationTimeoutMs: 60000
#   minBodyTextLength: 20
#   failOnConsoleError: true
