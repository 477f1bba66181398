hostwarp_add_library(nvml)
# For a reading of the settings that leaves the runtime's own unmade.
target_link_libraries(hostwarp_nvml PRIVATE hostwarp_core)
