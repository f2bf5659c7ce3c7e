import errno

import pytest

from patiencelab.core.errors import InputError
from patiencelab.files.writing import prepare_output, replacing


@pytest.mark.parametrize(
    ("fault", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left"), InputError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, fault, raised):
    target = tmp_path / "page.html"
    target.write_text("old")

    def write():
        with replacing(target) as draft:
            draft.write_text("half")
            raise fault

    with pytest.raises(raised):
        write()
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(target, "old")]


def test_an_input_is_not_overwritten_even_through_a_link(tmp_path):
    (tmp_path / "in.csv").write_text("data")
    (tmp_path / "link.csv").symlink_to(tmp_path / "in.csv")
    with pytest.raises(InputError, match="overwrite an input"):
        prepare_output(tmp_path / "link.csv", inputs=[tmp_path / "in.csv"])
