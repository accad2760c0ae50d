# CPack runs this before it packs. Otherwise the packager's umask would decide who may enter the
# folders, whatever CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS says.
execute_process(COMMAND chmod -R u=rwX,go=rX "${CPACK_TEMPORARY_DIRECTORY}"
                COMMAND_ERROR_IS_FATAL ANY)
