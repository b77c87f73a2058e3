"""What a folder holds, to compare before and after."""


def snapshot(folder):
    """Every file under it, hidden ones too, with its content."""
    files = (file for file in folder.rglob("*") if file.is_file())
    return {str(file.relative_to(folder)): file.read_bytes() for file in files}


def visible(folder):
    return sorted(file.name for file in folder.iterdir() if not file.name.startswith("."))
