"""A project that fetches Hostwarp's sources, and builds all of them with its own compiler."""

import unittest

import test_install
from support import PROJECT, main, require


@unittest.skipUnless((PROJECT / ".git").exists(), "needs the project's history")
class Fetching(test_install.Adoption):
    def test_fetch_content(self):
        commit = require("git", "-C", PROJECT, "rev-parse", "HEAD").strip()
        unoptimised = ["-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_CXX_FLAGS_DEBUG="]  # For speed.
        self.assert_project_builds(
            f"-DHOSTWARP_URL={PROJECT.as_uri()}", f"-DHOSTWARP_COMMIT={commit}", *unoptimised
        )


if __name__ == "__main__":
    main()
