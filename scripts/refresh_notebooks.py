"""Run the tutorials and store their outputs, for readers who have no kernel."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

WIDGET = "application/vnd.jupyter.widget-view+json"

for path in sorted(Path("notebooks").glob("*.ipynb")):
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, store_widget_state=False, record_timing=False).execute()
    for cell in notebook.cells:
        # Without its kernel a stored widget shows only an error.
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if data.pop(WIDGET, None) and "text/html" not in data:
                data["text/plain"] = "Run this cell to see the widget."
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)
    print(path)
