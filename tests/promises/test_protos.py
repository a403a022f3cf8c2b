"""The first promise: a program written against a release keeps working. `buf breaking` holds it for the RPCs."""

import shutil
import subprocess

from tests.needs import ROOT, program


def test_the_released_image_passes_the_protos_and_catches_a_renumbered_field(tmp_path):
    shutil.copytree(ROOT / "proto", tmp_path / "proto")
    shutil.copy(ROOT / "buf.yaml", tmp_path)
    check = [program("buf"), "breaking", "--against", ROOT / "tests/promises/released.binpb"]
    assert subprocess.run(check, cwd=tmp_path).returncode == 0
    proto = tmp_path / "proto" / "referee" / "v1" / "game.proto"
    proto.write_text(proto.read_text().replace("sint32 ew = 2", "sint32 ew = 3"))
    assert '"ew"' in subprocess.run(check, cwd=tmp_path, capture_output=True, text=True).stdout
