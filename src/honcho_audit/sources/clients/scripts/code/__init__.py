"""Python, JavaScript and TypeScript."""
