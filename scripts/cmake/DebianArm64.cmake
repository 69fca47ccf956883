# A toolchain file: builds for 64-bit Arm Linux on a Debian of another architecture, against its :arm64 packages.
# protoc and thrift are the build machine's own. tests/platforms/test_arm.py installs all that this needs.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(PKG_CONFIG_EXECUTABLE aarch64-linux-gnu-pkg-config CACHE FILEPATH "Finds the :arm64 packages")
# CTest starts each test through this, so the kernel needs no binfmt handler.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)
