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
      - { click: Give 1 HBAR }
      - { see: Thank you }
      - mirror:
          balanceChange: { account: "0x11feb0a711feb0a711feb0a711feb0a711feb0a7", by: 1 }

forbidden:
  visibleText: [NaN, undefined]
