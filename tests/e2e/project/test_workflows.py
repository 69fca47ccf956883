"""What actionlint does not check in the GitHub workflows: who may publish, and when."""

import os

import pytest
import yaml

from programs import BIN_DIR, ROOT, run

RELEASE = ROOT / ".github/workflows/release.yml"
FOR_USERS = ROOT / "client/helpers/github/test.yml"
WORKFLOWS = {path: yaml.safe_load(path.read_text()) for path in [*RELEASE.parent.iterdir(), FOR_USERS]}
RELEASE_JOBS = WORKFLOWS[RELEASE]["jobs"]


@pytest.fixture(scope="module")
def version():
    return run(BIN_DIR / "gluepot-server", "--version").stdout.split()[-1]


@pytest.fixture
def check_tag(tmp_path, monkeypatch):
    """check_tag(tag, permission) runs that job's scripts, with a `gh` that answers with the permission."""
    (tmp_path / "gh").write_text('#!/bin/sh\necho "$PERMISSION"\n')
    (tmp_path / "gh").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.chdir(ROOT)
    script = "".join(step.get("run", "") for step in RELEASE_JOBS["check-tag"]["steps"])
    return lambda tag, permission: run(
        "bash", "-eo", "pipefail", "-c", script, env={"GITHUB_REF_NAME": tag, "PERMISSION": permission}
    )


def test_a_release_needs_the_programs_version_and_an_owner(check_tag, version):
    assert check_tag(f"v{version}", "admin").returncode == 0
    for tag, permission, cause in [
        (f"v{version}1", "admin", f"has the version {version}"),
        ("v0*", "admin", f"has the version {version}"),
        (f"v{version}", "write", "needs the permission admin"),
    ]:
        refused = check_tag(tag, permission)
        assert refused.returncode == 1
        assert cause in refused.stderr


def test_only_publishing_can_write_and_it_waits_for_all_else():
    assert all(workflow["permissions"] == {"contents": "read"} for workflow in WORKFLOWS.values())
    jobs = [(name, job) for workflow in WORKFLOWS.values() for name, job in workflow["jobs"].items()]
    assert [name for name, job in jobs if "permissions" in job] == ["publish"]
    assert {"publish", *RELEASE_JOBS["publish"]["needs"]} == set(RELEASE_JOBS)
    assert "if" not in RELEASE_JOBS["publish"]


def test_no_expression_is_pasted_into_a_script():
    jobs = [job for workflow in WORKFLOWS.values() for job in workflow["jobs"].values()]
    assert [step for job in jobs for step in job.get("steps", []) if "${{" in step.get("run", "")] == []


def test_users_download_this_version(version):
    assert f"gh release download v{version} " in FOR_USERS.read_text()
