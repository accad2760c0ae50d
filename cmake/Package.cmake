# The tarball, the .deb and the RPM.
set(SHAKEDOWN_GLIBC "" CACHE STRING
  "Refuse to pack a program that needs a newer glibc than this, or any other library")
if(NOT SHAKEDOWN_GLIBC MATCHES "^(2\\.[0-9]+)?$")
  message(FATAL_ERROR "SHAKEDOWN_GLIBC is \"${SHAKEDOWN_GLIBC}\", and not a release such as 2.28.")
endif()

# Not "cuda-shakedown": a driver upgrade often starts by purging every package named cuda-*.
set(CPACK_PACKAGE_NAME shakedown)
set(CPACK_PACKAGE_VENDOR "The CUDA Shakedown authors")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}" CACHE STRING "The .deb's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Test an NVIDIA driver install")
string(CONCAT CPACK_PACKAGE_DESCRIPTION
  "Short self-verifying CUDA samples, and a command that runs them on every GPU,\n"
  "compares two runs and sums up a fleet. They need only the driver.")
set(CPACK_PACKAGE_FILE_NAME shakedown-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SHAKEDOWN_GLIBC "${SHAKEDOWN_GLIBC}")
set(CPACK_SHAKEDOWN_READELF "${CMAKE_READELF}")
set(CPACK_PRE_BUILD_SCRIPTS
  "${CMAKE_CURRENT_LIST_DIR}/PackageNeeds.cmake"
  "${CMAKE_CURRENT_LIST_DIR}/PackageDocs.cmake"
  "${CMAKE_CURRENT_LIST_DIR}/PackageModes.cmake")

# Neither depends on a driver's package: they must install where the driver is missing or broken.
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libegl1, libvulkan1")
find_program(SHAKEDOWN_DPKG_SHLIBDEPS dpkg-shlibdeps)
find_program(SHAKEDOWN_FILE file)
if(SHAKEDOWN_GLIBC) # dpkg-shlibdeps would answer for this machine's C library
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= ${SHAKEDOWN_GLIBC})")
elseif(SHAKEDOWN_DPKG_SHLIBDEPS AND SHAKEDOWN_FILE)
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

# rpmbuild reads the libraries and their symbol versions from the programs.
find_program(SHAKEDOWN_RPMBUILD rpmbuild)
if(SHAKEDOWN_RPMBUILD)
  list(APPEND CPACK_GENERATOR RPM)
endif()
set(CPACK_RPM_FILE_NAME RPM-DEFAULT)
set(CPACK_RPM_PACKAGE_ARCHITECTURE ${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RPM_PACKAGE_DESCRIPTION "${CPACK_PACKAGE_DESCRIPTION}")
set(CPACK_RPM_PACKAGE_GROUP Applications/System)
string(JOIN " AND " CPACK_RPM_PACKAGE_LICENSE MIT Apache-2.0 "Apache-2.0 WITH LLVM-exception"
  BSD-2-Clause BSD-3-Clause BSL-1.0 "GPL-3.0-or-later WITH GCC-exception-3.1" LicenseRef-NVIDIA-CUDA)
set(CPACK_RPM_COMPRESSION_TYPE gzip) # whatever this rpmbuild prefers, RHEL 8's rpm must read it
# Other packages own these, and rpm refuses a second owner whose modes differ.
set(CPACK_RPM_EXCLUDE_FROM_AUTO_FILELIST_ADDITION /usr/libexec /usr/lib/cmake /usr/share/man
  /usr/share/man/man1 /usr/share/bash-completion /usr/share/bash-completion/completions)
# A distribution's macros would rewrite the files, and add links under /usr/lib/.build-id.
set(CPACK_RPM_SPEC_MORE_DEFINE "%define __os_install_post %{nil}\n%define _build_id_links none")

include(CPack)
