// Sends the request of a form on the page, and shows the response below it.
for (const form of document.forms)
  form.onsubmit = async (event) => {
    event.preventDefault();
    const [shown, token] = [form.querySelector("pre"), document.getElementById("token")?.value];
    const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
    shown.textContent = "Waiting…";
    try {
      const response = await fetch(form.dataset.path, {
        method: form.dataset.method,
        headers,
        body: form.elements.body?.value,
      });
      shown.textContent = `${response.status}\n${JSON.stringify(await response.json(), null, 2)}`;
    } catch (error) {
      shown.textContent = error.message;
    }
  };
