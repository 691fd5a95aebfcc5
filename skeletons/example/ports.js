/** Sample data. Heights are in metres. */
export const PORTS = [
  { name: "Brest", coast: "Finistère", high: { time: "06:42", height: 6.9 }, low: { time: "13:05", height: 1.4 } },
  { name: "Falmouth", coast: "Cornwall", high: { time: "07:10", height: 5.1 }, low: { time: "13:44", height: 0.8 } },
  { name: "Galway", coast: "Connacht", high: { time: "06:58", height: 4.8 }, low: { time: "12:51", height: 0.7 } },
  {
    name: "Saint-Malo",
    coast: "Ille-et-Vilaine",
    high: { time: "08:27", height: 12.2 },
    low: { time: "15:19", height: 1.6 },
  },
];
