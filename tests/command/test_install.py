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
    TWICE,
    Test,
    main,
    new_folder,
    probe,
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

    def test_every_user_can_read_it(self):
        files = [path for path in moved_installation().rglob("*") if path.is_file()]
        self.assertEqual([path for path in files if not path.stat().st_mode & 0o004], [])

    def test_it_needs_only_the_c_library(self):
        own = {path.name for path in (moved_installation() / "lib").iterdir()}
        for path in moved_installation().rglob("*"):
            if path.is_file() and path.read_bytes().startswith(b"\x7fELF"):
                needed = re.findall(r"Shared library: \[(.*)\]", require("readelf", "-d", path))
                for name in set(needed) - own if "clang_rt" not in path.name else ():
                    self.assertRegex(name, r"^(libc|libm|libgcc_s|ld-linux.*)\.so", path)

    def test_system_prefixes_are_refused(self):
        stage = new_folder()
        self.env["DESTDIR"] = str(stage)
        for prefix in ("/", "/usr", "/usr/local/"):
            result = self.call("cmake", "--install", BUILD, "--prefix", prefix)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn("shadow", result.stderr)
        self.assertEqual(list(stage.iterdir()), [])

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


@functools.cache
def package(generator, pattern):
    folder = new_folder()
    require("cpack", "-G", generator, "--config", BUILD / "CPackConfig.cmake", cwd=folder)
    [made] = folder.glob(pattern)
    return made


def wheel():
    return package("External", "*.whl")


class Packages(Adoption):
    def test_debian_package(self):
        deb, root = package("DEB", "*.deb"), new_folder()
        depends = require("dpkg-deb", "--field", deb, "Depends")
        self.assertRegex(depends, r"^libc6 \(>= 2\.\d+\), libgcc-s1 \| libgcc1$")

        require("dpkg-deb", "--extract", deb, root)
        outside = sorted(str(path.relative_to(root)) for path in root.glob("usr/**/*"))
        self.assertEqual(outside, ["usr/bin", "usr/bin/hostwarp", "usr/bin/hostwarp-cc"])
        self.assert_compiles_and_runs(root / "opt/hostwarp/bin")

    def test_wheel(self):
        venv = new_folder() / "a venv"
        python, hostwarp = venv / "bin/python", venv / "bin/hostwarp"
        require("/usr/bin/python3", "-m", "venv", venv)
        require(python, "-m", "pip", "install", "--no-index", wheel())
        self.assert_prints(self.call(hostwarp, "run", probe(), "twice"), TWICE)

        plugins = "import importlib.metadata as m; print(*m.entry_points(name='hostwarp').groups)"
        found = require(hostwarp, "run", python, "-c", plugins).split()
        self.assertCountEqual(found, ["pytest11", "torch.backends"])
        self.assertEqual(require(python, "-c", plugins), "\n")  # A real GPU's runs meet nothing.
        self.assertEqual(list((venv / "lib").rglob("libcuda*")), [])

        refusal = self.call(hostwarp, "build", "true")
        self.assertEqual(refusal.returncode, 1)
        self.assertIn("tarball", refusal.stderr)

        require(python, "-m", "pip", "uninstall", "--yes", "hostwarp")
        self.assertEqual([path for path in (venv / "opt").rglob("*") if path.is_file()], [])


class Action(Adoption):
    """Takes the steps of action.yml, as GitHub's runner would."""

    def setUp(self):
        super().setUp()
        self.runner = new_folder()
        self.env["RUNNER_TEMP"] = str(self.runner)
        for name in ("GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_ENV"):
            self.env[name] = str(self.runner / name)

    def step(self, name, cwd=None, **inputs):
        self.env |= {f"INPUT_{key.upper()}": str(value) for key, value in inputs.items()}
        return self.call(PROJECT / "scripts/action", name, cwd=cwd)

    def settings(self, name):
        return dict(line.split("=", 1) for line in (self.runner / name).read_text().splitlines())

    def install(self):
        self.assertEqual(self.step("install").returncode, 0)
        commands = self.runner / (self.runner / "GITHUB_PATH").read_text().strip()
        self.env |= self.settings("GITHUB_ENV") | {"PATH": f"{commands}:{self.env['PATH']}"}
        return commands

    def test_with_a_restored_installation(self):
        self.step("plan")
        plan = self.settings("GITHUB_OUTPUT")
        prefix = shutil.copytree(moved_installation(), self.runner / plan["prefix"], symlinks=True)
        (prefix / "libexec/hostwarp/revision").write_text(plan["revision"])
        self.cache = self.runner / plan["kernels"]
        self.cache.mkdir()
        self.cache.chmod(0o777)
        self.assert_compiles_and_runs(self.install())
        self.assertEqual(len(self.cached_kernels()), 1)

    def test_with_a_tarball_checking_and_coverage(self):
        project = new_folder()
        (project / "app.cu").write_text(
            "__global__ void past(int* p) { p[1] = 1; }\n"
            "int main() { int* p; cudaMalloc(&p, 4); past<<<1, 1>>>(p); cudaFree(p); }\n"
        )
        commands = "hostwarp-cc -lineinfo app.cu -o app\n./app || true"
        tarball = package("TGZ", "*.tar.gz")
        self.step("plan", package=tarball, check="true", coverage="a $(b).info", run=commands)
        self.assert_compiles_and_runs(self.install())
        result = self.step("run", cwd=project)
        self.assertEqual(result.returncode, 1)
        self.assertIn("\n::error file=app.cu,line=1,title=Hostwarp%3A out-of-b", result.stderr)
        self.assertIn("\nDA:1,1\n", (project / "a $(b).info").read_text())

    def test_with_a_wheel(self):
        self.step("plan", package=wheel(), run=f"{probe()} twice")
        self.install()
        self.assert_prints(self.step("run"), TWICE)

    def test_bad_inputs_are_named(self):
        for name, value in (("package", "missing.whl"), ("coverage", "a.info"), ("check", "yes")):
            result = self.step("plan", **{name: value})
            self.assertEqual(result.returncode, 2)
            self.assertIn(f"the input '{name}'", result.stderr)


@unittest.skipUnless((PROJECT / ".git").exists(), "needs the project's history")
class Fetching(Adoption):
    """A project that fetches Hostwarp's sources, and builds them with its own compiler."""

    def settings(self):
        commit = require("git", "-C", PROJECT, "rev-parse", "HEAD").strip()
        unoptimised = ["-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_CXX_FLAGS_DEBUG="]  # For speed.
        return [f"-DHOSTWARP_URL={PROJECT.as_uri()}", f"-DHOSTWARP_COMMIT={commit}", *unoptimised]

    def test_the_program_depends_on_the_fetched_product(self):
        project = new_project()
        require("cmake", "-S", project, "-B", project / "build", "-G", "Ninja", *self.settings())
        commands = require("ninja", "-C", project / "build", "-t", "commands", "twice")
        for part in ("bin/hostwarp-cc", "libexec/hostwarp/hostwarp-compiler", "libcudart.so.13"):
            self.assertRegex(commands, rf"-o \S*{part} ")

    def build_all(self):
        self.assert_project_builds(*self.settings())


if __name__ == "__main__":
    main("nvcc", "dpkg-deb")
