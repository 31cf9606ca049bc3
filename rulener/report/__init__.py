"""HTML pages: single files that work offline. Every template extends `base.html`."""
