// Clang's own header includes this file. What it expects here is in hostwarp/device/builtins.h.
