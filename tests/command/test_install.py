"""Installing, packaging and adopting Hostwarp, all from outside the checkout."""

import functools
import re
import shutil
import unittest

from support import (
    BUILD,
    EACH_LIBRARY,
    LIBRARY_FLAGS,
    PROGRAMS,
    PROJECT,
    Test,
    main,
    new_folder,
    require,
)

DOUBLED = "^100000 of 100000 doubled on Hostwarp"


@functools.cache
def moved_installation():
    first, second = new_folder() / "first", new_folder() / "now with spaces"
    require("cmake", "--install", BUILD, "--prefix", first)
    return first.rename(second)


def new_project():
    project = shutil.copytree(PROJECT / "tests/command/consumer", new_folder() / "project")
    for name in ("twice.cu", "check.h"):
        shutil.copy(PROJECT / "samples" / name, project)
    return project


class Adoption(Test):
    def assert_doubles(self, *command):
        self.assertRegex(require(*command, env=self.env), DOUBLED)

    def assert_compiles_and_runs(self, commands):
        project = new_project()
        require(commands / "hostwarp-cc", "twice.cu", "-o", "twice", cwd=project)
        self.assert_doubles(project / "twice")
        self.assert_doubles(commands / "hostwarp", "run", project / "twice")
        source = PROGRAMS / "each_library.c"
        require(commands / "hostwarp-cc", source, *LIBRARY_FLAGS, "-o", "each", cwd=project)
        self.assertEqual(require(project / "each"), EACH_LIBRARY)
        self.assertIn("Hostwarp", require(commands / "hostwarp", "run", "nvidia-smi", "-L"))

    def assert_project_builds(self, *settings):
        project = new_project()
        require("cmake", "-S", project, "-B", project / "build", "-G", "Ninja", *settings)
        require("cmake", "--build", project / "build", "--parallel", "2")
        self.assert_doubles(project / "build/twice")


class Installation(Adoption):
    def test_commands(self):
        self.assert_compiles_and_runs(moved_installation() / "bin")

    def test_find_package(self):
        self.assert_project_builds(f"-DHostwarp_ROOT={moved_installation()}")

    def test_nothing_leads_back_to_the_checkout(self):
        for path in moved_installation().rglob("*"):
            self.assertTrue(path.resolve().is_relative_to(moved_installation()), path)
            if path.is_file() and path.read_bytes().startswith(b"\x7fELF"):
                search_paths = re.findall(r"path: \[(.*)\]", require("readelf", "-d", path))
                for folder in (part for parts in search_paths for part in parts.split(":")):
                    self.assertRegex(folder, r"^(\$ORIGIN|/usr/lib)", path)

    def test_system_prefixes_are_refused(self):
        stage = new_folder()
        self.env["DESTDIR"] = str(stage)
        for prefix in ("/", "/usr", "/usr/local/"):
            result = self.call("cmake", "--install", BUILD, "--prefix", prefix)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn("shadow", result.stderr)
        self.assertEqual(list(stage.iterdir()), [])

    def test_action_with_a_restored_installation(self):
        runner = new_folder()
        files = {name: runner / name for name in ("GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_ENV")}
        self.env |= {"RUNNER_TEMP": str(runner), **files}

        def settings(name):
            return dict(line.split("=", 1) for line in files[name].read_text().splitlines())

        require(PROJECT / "scripts/action", "plan", env=self.env)
        plan = settings("GITHUB_OUTPUT")
        prefix = shutil.copytree(moved_installation(), runner / plan["prefix"], symlinks=True)
        (prefix / "libexec/hostwarp/revision").write_text(plan["revision"])
        self.cache = runner / plan["kernels"]
        self.cache.mkdir()
        self.cache.chmod(0o777)

        require(PROJECT / "scripts/action", "install", env=self.env)
        self.env |= settings("GITHUB_ENV")
        self.assert_compiles_and_runs(runner / files["GITHUB_PATH"].read_text().strip())
        self.assertEqual(len(self.cached_kernels()), 1)

    def test_gitlab_job_with_a_restored_installation(self):
        project = new_project()
        (project / "twice.cu").rename(project / "app.cu")
        (project / "third_party").mkdir()
        (project / "third_party/hostwarp").symlink_to(PROJECT)
        prefix = shutil.copytree(moved_installation(), project / ".hostwarp/prefix", symlinks=True)
        revision = require(PROJECT / "scripts/install", "--revision")
        (prefix / "libexec/hostwarp/revision").write_text(revision)
        self.cache = project / ".hostwarp/kernels"
        self.cache.mkdir()
        self.cache.chmod(0o777)

        job = (PROJECT / "docs/ci/gitlab-ci.yml").read_text()
        settings = [f"export {name}={value}" for name, value in re.findall(r"([A-Z_]+): (.*)", job)]
        script = "\n".join(settings + re.findall(r"^ +- (.*)", job, re.MULTILINE))
        self.env["CI_PROJECT_DIR"] = str(project)
        self.assertRegex(require("sh", "-ec", script, cwd=project, env=self.env), DOUBLED)
        self.assertEqual(len(self.cached_kernels()), 1)


class Packages(Adoption):
    def package(self, generator, pattern):
        folder = new_folder()
        require("cpack", "-G", generator, "--config", BUILD / "CPackConfig.cmake", cwd=folder)
        [package] = folder.glob(pattern)
        return package

    def test_tarball(self):
        root = new_folder()
        require("tar", "-C", root, "--strip-components=1", "-xf", self.package("TGZ", "*.tar.gz"))
        self.assert_compiles_and_runs(root / "bin")

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs Debian's packaging tools")
    def test_debian_package(self):
        package, root = self.package("DEB", "*.deb"), new_folder()
        depends = require("dpkg-deb", "--field", package, "Depends")
        for name in ("clang-22", "libc6"):
            self.assertIn(name, depends)
        self.assertNotRegex(depends, "cuda|nvidia|tbb|fmt")

        require("dpkg-deb", "--extract", package, root)
        outside = sorted(str(path.relative_to(root)) for path in root.glob("usr/**/*"))
        self.assertEqual(outside, ["usr/bin", "usr/bin/hostwarp", "usr/bin/hostwarp-cc"])
        self.assert_compiles_and_runs(root / "opt/hostwarp/bin")


@unittest.skipUnless((PROJECT / ".git").exists(), "needs the project's history")
class Fetching(Adoption):
    def test_fetch_content(self):
        commit = require("git", "-C", PROJECT, "rev-parse", "HEAD").strip()
        unoptimised = ["-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_CXX_FLAGS_DEBUG="]  # For speed.
        self.assert_project_builds(
            f"-DHOSTWARP_URL={PROJECT.as_uri()}", f"-DHOSTWARP_COMMIT={commit}", *unoptimised
        )


if __name__ == "__main__":
    main()
