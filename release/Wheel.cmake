# CPack runs this to make the wheel. The installation goes to opt/hostwarp in Python's prefix, and
# not to its lib, where it could shadow NVIDIA's driver. So the plug-ins, which `hostwarp run` adds
# to PYTHONPATH, stay out of every other run.
set(name "hostwarp-${CPACK_PACKAGE_VERSION}")
set(wheel "${CPACK_TOPLEVEL_DIRECTORY}/wheel")
set(prefix "${wheel}/${name}.data/data/opt/hostwarp")
file(REMOVE_RECURSE "${wheel}")
file(COPY "${CPACK_TEMPORARY_DIRECTORY}/" DESTINATION "${prefix}")

# hostwarp-cc would double its size, and needs links, which a wheel cannot hold.
set(parts cccl clang hostwarp-clang ld.lld math.bc)
list(TRANSFORM parts PREPEND libexec/hostwarp/)
list(APPEND parts bin/hostwarp-cc include lib/cmake lib/hostwarp lib/openmp toolkit)
list(TRANSFORM parts PREPEND "${prefix}/")
file(REMOVE_RECURSE ${parts})

file(MAKE_DIRECTORY "${wheel}/${name}.data/scripts")
file(COPY_FILE "${CPACK_HOSTWARP_LAUNCHER}" "${wheel}/${name}.data/scripts/hostwarp")

file(READ "${CMAKE_CURRENT_LIST_DIR}/../README.md" readme)
file(WRITE "${wheel}/${name}.dist-info/METADATA"
  "Metadata-Version: 2.1\nName: hostwarp\nVersion: ${CPACK_PACKAGE_VERSION}\n"
  "Summary: ${CPACK_PACKAGE_DESCRIPTION_SUMMARY}\nDescription-Content-Type: text/markdown\n\n"
  "${readme}")
file(WRITE "${wheel}/${name}.dist-info/WHEEL"
  "Wheel-Version: 1.0\nGenerator: hostwarp\nRoot-Is-Purelib: false\n"
  "Tag: py3-none-${CPACK_HOSTWARP_PLATFORM}\n")

execute_process(
  COMMAND "${CPACK_HOSTWARP_PYTHON}" -m wheel pack "${wheel}" --dest-dir "${CPACK_TOPLEVEL_DIRECTORY}"
  COMMAND_ERROR_IS_FATAL ANY)
file(GLOB CPACK_EXTERNAL_BUILT_PACKAGES "${CPACK_TOPLEVEL_DIRECTORY}/*.whl")
