"""Downloads one file into memory."""

import io
from collections.abc import Callable

from tqdm import tqdm

from bioevent.errors import BioeventError

# Short, so that a machine with no network hears of it at once; long, since GitHub packs archives on demand.
CONNECT_SECONDS = 3
READ_SECONDS = 60


def fetch_url(url: str, label: str, failure: Callable[[str], BioeventError]) -> bytes:
    """What `url` holds. `label` names the progress bar, and `failure` makes the error from its cause."""
    import pooch
    import requests

    downloader = pooch.HTTPDownloader(timeout=(CONNECT_SECONDS, READ_SECONDS), chunk_size=1 << 16)
    content = io.BytesIO()
    try:
        # Pooch's own bar ends at zero when the server states no length, as GitHub often does not.
        with tqdm.wrapattr(content, "write", desc=label, leave=False, disable=None) as counted:
            downloader(url, counted, None)
    except requests.HTTPError as error:
        raise failure(f"the server answered {error.response.status_code} {error.response.reason}") from error
    except requests.RequestException as error:
        raise failure(f"the connection failed ({type(error).__name__})") from error
    return content.getvalue()
