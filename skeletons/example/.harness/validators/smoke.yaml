server:
  command: node server.js
  url: http://localhost:4310

routes:
  - name: home
    path: /
    expect:
      visibleText: [Saint-Malo]
  - name: tides
    path: /tides
    steps:
      - { fill: Port, with: Brest }
      - { click: Look up }
      - { see: High water at Brest }
  - name: api
    path: /api/tides?port=Galway

forbidden:
  visibleText: [NaN, undefined]
