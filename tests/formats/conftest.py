import pytest


@pytest.fixture
def save(tmp_path_factory):
    """Writes {name: text or bytes} into a new folder, byte for byte, and returns the folder."""

    def save(files):
        folder = tmp_path_factory.mktemp("corpus")
        for name, content in files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder

    return save
