# The tarball and the .deb.

# Not "cuda-shakedown": a driver upgrade often starts by purging every package named cuda-*.
set(CPACK_PACKAGE_NAME shakedown)
set(CPACK_PACKAGE_CONTACT "The CUDA Shakedown authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Test an NVIDIA driver install")
set(CPACK_PACKAGE_DESCRIPTION
  "Short self-verifying CUDA samples, and a command that runs them on every GPU,\n"
  "compares two runs and sums up a fleet. They need only the driver.")
string(CONCAT CPACK_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_PACKAGE_FILE_NAME shakedown-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/PackageModes.cmake")

# It does not depend on a driver's package: it must install where the driver is missing or broken.
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
find_program(SHAKEDOWN_DPKG_SHLIBDEPS dpkg-shlibdeps)
find_program(SHAKEDOWN_FILE file)
if(SHAKEDOWN_DPKG_SHLIBDEPS AND SHAKEDOWN_FILE)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
else()
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libc6)
endif()
# Without dpkg, CPack would say i386.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE amd64)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
endif()

include(CPack)
