const form = document.querySelector("#gift");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { hash, error } = await (await fetch("/api/gift", { method: "POST" })).json();
  form.querySelector("p").textContent = error ?? `Thank you. The transaction is ${hash.slice(0, 12)}…`;
});
