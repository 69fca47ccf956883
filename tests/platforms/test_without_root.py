"""The README's two commands work for a user without root or sudo, in a bare Debian that has only micromamba."""

import readme


def test_run_serves_the_sample(system_without_root):
    readme.assert_the_sample_answers(system_without_root)
    assert (system_without_root.checkout / "build/release/dependencies").read_text() == "conda\n"


def test_the_tests_pass_and_say_that_there_is_no_browser(system_without_root):
    assert "The console's tests need Chromium" in readme.run_the_tests(system_without_root)
