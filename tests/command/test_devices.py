"""Device profiles: their limits, which one a program gets, and which of its code then runs."""

import re

from support import BUILD, HOSTWARP, PROGRAMS, PROJECT, Test, built, main, new_folder, require

GENERATION = PROGRAMS / "generation.cu"
NO_CODE = "cudaErrorNoKernelImageForDevice\n"


def gencode(*pairs):
    """Each is like 80:sm_86, for machine code for sm_86 from the source for compute_80."""
    return [f"-gencode=arch=compute_{pair.replace(':', ',code=')}" for pair in pairs]


def ptx_file(target, value):
    path = new_folder() / "k.ptx"
    path.write_text(
        f".version 8.8\n.target {target}\n.address_size 64\n.visible .entry k(.param .u64 out) {{\n"
        f".reg .u64 at; ld.param.u64 at, [out]; st.u32 [at], {value}; }}\n"
    )
    return path


class DeviceTest(Test):
    def run_on(self, device, *command):
        return self.hostwarp("run", *(["--device", device] if device else []), *command)

    def assert_pairs(self, program, pairs):
        """For each setting, or for none: what the program prints."""
        for device, output in pairs.items():
            with self.subTest(device=device):
                self.assertEqual(self.run_on(device, program).stdout, output)


class Limits(DeviceTest):
    def test_each_generation_has_its_own(self):
        program = built("nvcc", GENERATION)
        limits = {
            "sm_75": "1024 threads, 16 blocks, 64 KiB, clusters of 0\n",
            "8.0": "2048 threads, 32 blocks, 163 KiB, clusters of 0\n",
            "86": "1536 threads, 16 blocks, 99 KiB, clusters of 0\n",
            "compute_89": "1536 threads, 24 blocks, 99 KiB, clusters of 0\n",
            "sm_90": "2048 threads, 32 blocks, 227 KiB, clusters of 16\n",
            "12.0": "1536 threads, 24 blocks, 99 KiB, clusters of 8\n",
        }
        for device, output in limits.items():
            self.assertEqual(self.run_on(device, program, "limits").stdout, output)

    def test_devices_follows_the_setting(self):
        self.env["HOSTWARP_DEVICE"] = "sm_86"
        self.assertIn("compute capability 8.6", self.hostwarp("devices").stdout)

    def test_a_bad_setting_lists_the_good_ones(self):
        self.env["HOSTWARP_DEVICE"] = "sm_70"
        result = self.hostwarp("devices")
        self.assertEqual(result.returncode, 1)
        self.assertIn("'sm_70', but must be one of sm_75, sm_80", result.stderr)


class Fatbins(DeviceTest):
    def test_a_default_build_runs_everywhere(self):
        pairs = {None: "9.0 runs 750\n", "sm_75": "7.5 runs 750\n", "sm_120": "12.0 runs 750\n"}
        self.assert_pairs(built("nvcc", GENERATION), pairs)

    def test_newer_ptx_beside_machine_code(self):
        program = built("nvcc", GENERATION, *gencode("90:sm_90", "120:compute_120"))
        self.assert_pairs(program, {None: "12.0 runs 1200\n", "sm_90": NO_CODE})
        self.assertIn("set HOSTWARP_DEVICE=sm_120", self.run_on("sm_90", program).stderr)
        self.assertIn("on compute capability 12.0", self.hostwarp("doctor", program).stdout)
        self.env["HOSTWARP_DEVICE"] = "sm_90"
        for command in ("doctor", "inspect"):
            result = self.hostwarp(command, program)
            self.assertEqual(result.returncode, 1)
            self.assertIn("set HOSTWARP_DEVICE=sm_120", result.stdout)

    def test_older_ptx_beside_machine_code(self):
        program = built("nvcc", GENERATION, *gencode("90:sm_90", "75:compute_75"))
        self.assert_pairs(program, {None: "8.0 runs 750\n", "sm_90": NO_CODE})
        self.env["CUDA_FORCE_PTX_JIT"] = "1"
        self.assert_pairs(program, {None: "9.0 runs 750\n"})

    def test_machine_code_that_keeps_its_ptx(self):
        codes = gencode("80:sm_80", "90:sm_90", "75:compute_75")
        pairs = {None: "9.0 runs 900\n", "sm_86": "8.6 runs 800\n", "sm_120": "12.0 runs 750\n"}
        self.assert_pairs(built("nvcc", GENERATION, "-lineinfo", *codes), pairs)

    def test_machine_code_from_older_ptx(self):
        codes = gencode("75:sm_90", "75:compute_75", "90:compute_90")
        self.assert_pairs(built("nvcc", GENERATION, *codes), {None: "9.0 runs 750\n"})

    def test_a_device_link(self):
        program = built("nvcc", GENERATION, "-rdc=true", "-lineinfo", "-O2", "-arch=sm_120")
        self.assert_pairs(program, {None: "12.0 runs 1200\n", "sm_90": NO_CODE})
        self.assertIn("\n2 of 2 kernels can run\n", self.hostwarp("inspect", program).stdout)

    def test_an_empty_device_link_is_no_problem(self):
        source = new_folder() / "bare.cu"
        source.write_text("__global__ void k() {}\nint main() { k<<<1, 1>>>(); }")
        for flags in (["-O2"], ["-O2", "-Xcompiler=-no-pie"]):
            self.assertEqual(self.hostwarp("doctor", built("nvcc", source, *flags)).returncode, 0)


class HostwarpCc(DeviceTest):
    def build(self, *flags, device=""):
        program = new_folder() / "program"
        env = self.env | {"HOSTWARP_DEVICE": device}
        require(BUILD / "bin/hostwarp-cc", GENERATION, *flags, "-o", program, env=env)
        return program

    def test_one_target_serves_the_devices_that_would_run_it(self):
        codes = gencode("80:sm_80", "90:[sm_90,compute_90]")
        pairs = {None: "9.0 runs 900\n", "sm_120": "12.0 runs 900\n", "sm_80": NO_CODE}
        self.assert_pairs(self.build(*codes), pairs)
        pairs = {None: "8.0 runs 800\n", "sm_89": "8.9 runs 800\n", "sm_90": NO_CODE}
        self.assert_pairs(self.build(*codes, device="sm_86"), pairs)

    def test_native_is_the_device_that_is_set(self):
        self.assert_pairs(self.build("-arch=native", device="sm_120"), {None: "12.0 runs 1200\n"})

    def test_our_headers_need_no_more_than_the_device_has(self):
        source = new_folder() / "halves.cu"
        source.write_text(
            "#include <cuda_bf16.h>\n"
            "__global__ void add(__nv_bfloat16* x) { atomicAdd(x, x[1] * x[2]); }\n"
        )
        module = built(BUILD / "bin/hostwarp-cc", "--cuda-headers=builtin", "-cubin", source)
        self.env["HOSTWARP_DEVICE"] = "sm_75"
        self.assertIn("1 of 1 kernels", self.hostwarp("inspect", module).stdout)

    def test_inline_ptx_is_held_to_the_target(self):
        source = new_folder() / "reduce.cu"
        source.write_text(
            '__global__ void sum(int* x) { asm("redux.sync.add.s32 %0, %0, -1;" : "+r"(*x)); }\n'
        )
        build = (BUILD / "bin/hostwarp-cc", "-cubin", source)
        with self.assertRaisesRegex(AssertionError, "needs sm_80 or later, .* target is sm_75"):
            built(*build)
        module = built(*build, "-arch=sm_80")
        self.assertIn("1 of 1 kernels", self.hostwarp("inspect", module).stdout)
        self.env["HOSTWARP_DEVICE"] = "sm_75"
        self.assertIn("not for compute capability 7.5", self.hostwarp("inspect", module).stderr)


class Loads(DeviceTest):
    def load(self, *modules):
        libraries = [f"-I{PROJECT}/include", f"-L{BUILD}/lib", "-lcuda"]
        return self.run_on(None, built("gcc", PROGRAMS / "modules.c", *libraries), *modules)

    def test_the_first_module_settles_the_device(self):
        old, new = ptx_file("sm_80", 1), ptx_file("sm_120", 2)
        self.assertRegex(self.load(new, old).stdout, "^2\n1\non 12.0\n")
        result = self.load(old, new)
        self.assertRegex(result.stdout, "^1\nerror 218\non 9.0\n")
        self.assertIn("set HOSTWARP_DEVICE=sm_120", result.stderr)

    def test_a_cubin_is_for_one_generation(self):
        cubin = built(HOSTWARP, "run", "ptxas", "-arch=sm_86", ptx_file("sm_75", 3))
        self.assertRegex(self.load(cubin).stdout, "^3\non 8.6\n")
        self.assertRegex(self.load(ptx_file("sm_75", 1), cubin).stdout, "^1\nerror 209\non 9.0\n")

    def test_ptx_for_no_profile_gets_no_setting_as_its_cure(self):
        result = self.load(ptx_file("sm_100a", 1))
        self.assertRegex(result.stdout, "^error 218\n")
        self.assertRegex(result.stderr, "compute_100a, is for no GPU .*-arch=sm_90\n$")

    def test_kernels_leave_with_their_modules(self):
        values = [*range(260), 0]
        output = self.load(*(ptx_file("sm_80", value) for value in values)).stdout
        self.assertEqual(output.split()[: len(values)], [str(value) for value in values])
        self.assertIn(int(re.findall(r"(\d+) kernels are mapped", output)[0]), range(1, 200))


class NewerCopies(DeviceTest):
    def test_they_need_their_device(self):
        source = PROGRAMS / "newer_copies.cu"
        program = built("nvcc", *gencode("120:compute_120"), source, "-lcuda")
        gap = "ff" * 6
        output = f"68 71 0\n20 23 0\n0 0 0\n68 71 0\n4400{gap}46{gap}000000{gap}00{gap}00\n"
        for flags in ([], ["--check"], ["--shuffle=1"]):
            self.assert_prints(self.hostwarp("run", *flags, program), output)
        self.assert_pairs(program, {"sm_89": "encoding gives 801\n"})


class Libraries(DeviceTest):
    def test_a_stripped_one_is_named(self):
        library = built("nvcc", "-shared", "-Xcompiler=-fPIC", "-Xlinker=-s", PROGRAMS / "probe.cu")
        result = self.run_on(None, built("gcc", PROGRAMS / "main.c", library), "twice")
        self.assertRegex(result.stderr, f"^hostwarp: {library} .* is stripped.*-cudart=shared")


if __name__ == "__main__":
    main("nvcc")
