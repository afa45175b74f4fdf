"""What users get back: frozen results that print well."""
