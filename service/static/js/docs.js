SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#reference",
  deepLinking: true,
  // The default validator is a badge fetched from another origin.
  validatorUrl: null,
});
