# tfmem_generate(TARGET name PROTOS file... [IMPORT_DIRS folder...] [NAMESPACE name]
#                [CODECS message...] [ARENA])
#
# Gives a target tfmem and the headers for these .proto files and their imports. See
# docs/generating.md. Including this file looks for nothing and adds no target.

# The file that includes this one says where the plugin's sources are.
set_property(GLOBAL PROPERTY TFMEM_PLUGIN_SOURCE "${tfmem_plugin_source}")

# Adds the target protoc-gen-tfmem, which is built only for what needs it.
function(tfmem_add_plugin)
  if(TARGET protoc-gen-tfmem)
    return()
  endif()
  get_property(source GLOBAL PROPERTY TFMEM_PLUGIN_SOURCE)
  add_executable(protoc-gen-tfmem EXCLUDE_FROM_ALL "${source}")
  target_link_libraries(protoc-gen-tfmem PRIVATE tfmem::tfmem)
  set_target_properties(protoc-gen-tfmem PROPERTIES CXX_SCAN_FOR_MODULES OFF)
endfunction()

# Sets `variable` to the plugin's path, or to an expression for it.
function(tfmem_find_plugin variable)
  if(TFMEM_PLUGIN)
    set(plugin "${TFMEM_PLUGIN}")
  elseif(CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "tfmem_generate: to cross-compile, set TFMEM_PLUGIN to a protoc-gen-tfmem "
                        "that was built for this computer")
  elseif(TARGET tfmem::protoc-gen-tfmem)
    set(plugin "$<TARGET_FILE:tfmem::protoc-gen-tfmem>")
  else()
    tfmem_add_plugin()
    set(plugin "$<TARGET_FILE:protoc-gen-tfmem>")
  endif()
  set(${variable} "${plugin}" PARENT_SCOPE)
endfunction()

# Sets `variable` to protoc's path, or to an expression for it.
function(tfmem_find_protoc variable)
  if(NOT TFMEM_PROTOC AND TARGET protobuf::protoc AND NOT CMAKE_CROSSCOMPILING)
    set(${variable} "$<TARGET_FILE:protobuf::protoc>" PARENT_SCOPE)
    return()
  endif()
  find_program(TFMEM_PROTOC protoc DOC "The protoc that tfmem_generate runs")
  if(NOT TFMEM_PROTOC)
    message(FATAL_ERROR "tfmem_generate needs protoc: install it, or set TFMEM_PROTOC to its path")
  endif()
  set(${variable} "${TFMEM_PROTOC}" PARENT_SCOPE)
endfunction()

# Sets `variable` to the file that protoc would find under `name`, or to nothing.
function(tfmem_locate_proto variable name folders)
  set(${variable} "" PARENT_SCOPE)
  foreach(folder IN LISTS folders)
    if(EXISTS "${folder}/${name}")
      set(${variable} "${folder}/${name}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

# Sets `variable` to the name by which protoc knows `proto`, which is a path or that name already,
# and `variable`_path to its file.
function(tfmem_name_proto variable proto folders)
  cmake_path(ABSOLUTE_PATH proto NORMALIZE OUTPUT_VARIABLE path)
  tfmem_locate_proto(by_name "${proto}" "${folders}")
  if(by_name AND NOT EXISTS "${path}")
    cmake_path(SET path NORMALIZE "${by_name}")
  endif()
  foreach(folder IN LISTS folders)
    cmake_path(IS_PREFIX folder "${path}" NORMALIZE is_inside)
    if(is_inside)
      cmake_path(RELATIVE_PATH path BASE_DIRECTORY "${folder}" OUTPUT_VARIABLE name)
      set(${variable} "${name}" PARENT_SCOPE)
      set(${variable}_path "${path}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "tfmem_generate: ${proto} is in none of the IMPORT_DIRS: ${folders}")
endfunction()

# Sets `variable` to the names that a .proto file imports.
function(tfmem_read_imports variable path)
  set(text "")
  if(EXISTS "${path}")
    file(READ "${path}" text)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  endif()
  string(REGEX REPLACE "//[^\n]*" "" text "${text}")
  string(REGEX MATCHALL "import[ \t\r\n]*(public|weak)?[ \t\r\n]*[\"'][^\"';]+" names "${text}")
  list(TRANSFORM names REPLACE "^[^\"']*[\"']" "")
  set(${variable} "${names}" PARENT_SCOPE)
endfunction()

function(tfmem_generate)
  cmake_parse_arguments(PARSE_ARGV 0 arg "ARENA" "TARGET;NAMESPACE" "PROTOS;IMPORT_DIRS;CODECS")
  if(NOT arg_TARGET OR NOT arg_PROTOS OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: tfmem_generate(TARGET name PROTOS file... "
                        "[IMPORT_DIRS folder...] [NAMESPACE name] [CODECS message...] [ARENA])")
  endif()
  if(NOT arg_IMPORT_DIRS)
    set(arg_IMPORT_DIRS .)
  endif()
  set(folders "")
  foreach(folder IN LISTS arg_IMPORT_DIRS)
    get_filename_component(folder "${folder}" ABSOLUTE)
    list(APPEND folders "${folder}")
  endforeach()

  # The build has to know every header beforehand, so the imports are followed here.
  set(names "")
  set(paths "")
  foreach(proto IN LISTS arg_PROTOS)
    tfmem_name_proto(name "${proto}" "${folders}")
    # Not an error, since a rule that is yet to be added may make the file.
    get_source_file_property(is_made "${name_path}" GENERATED)
    if(NOT EXISTS "${name_path}" AND NOT is_made)
      message(WARNING "tfmem_generate: PROTOS names ${name_path}, which does not exist")
    endif()
    list(APPEND names "${name}")
    list(APPEND paths "${name_path}")
  endforeach()
  list(REMOVE_DUPLICATES names)
  # with_imports covers what protoc finds outside the folders.
  set(plugin_options with_imports)
  set(unread "${paths}")
  while(unread)
    list(POP_FRONT unread next)
    tfmem_read_imports(imports "${next}")
    foreach(name IN LISTS imports)
      tfmem_locate_proto(path "${name}" "${folders}")
      if(path AND NOT name IN_LIST names)
        list(APPEND names "${name}")
        list(APPEND paths "${path}")
        list(APPEND unread "${path}")
        # Only the plugin can tell whether an import is needed. A comma would end the option.
        if(NOT name MATCHES ",")
          list(APPEND plugin_options "optional=${name}")
        endif()
      endif()
    endforeach()
  endwhile()

  # Each call has its own folder, so that a target can take several.
  set(call "${arg_TARGET}_tfmem")
  while(TARGET ${call})
    string(APPEND call "_")
  endwhile()
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${call}")
  list(TRANSFORM names REPLACE "[.]proto$" "" OUTPUT_VARIABLE headers)
  list(TRANSFORM headers REPLACE "^.+$" "${output}/\\0.tfmem.hpp")
  list(TRANSFORM folders PREPEND "--proto_path=" OUTPUT_VARIABLE options)
  if(arg_NAMESPACE)
    list(APPEND plugin_options "namespace=${arg_NAMESPACE}")
  endif()
  if(arg_ARENA)
    list(APPEND plugin_options arena)
  endif()
  set(codecs "")
  if(arg_CODECS)
    set(codecs "${output}/codecs.tfmem.cpp")
    list(TRANSFORM arg_CODECS PREPEND "codec=")
    list(APPEND plugin_options ${arg_CODECS})
  endif()
  list(JOIN plugin_options "," plugin_options)
  list(APPEND options "--tfmem_opt=${plugin_options}")
  tfmem_find_protoc(protoc)
  tfmem_find_plugin(plugin)
  add_custom_command(
    OUTPUT ${headers} ${codecs}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${output}"
    COMMAND "${protoc}" "--plugin=protoc-gen-tfmem=${plugin}" "--tfmem_out=${output}" ${options}
            ${names}
    DEPENDS ${paths} "${plugin}"
    COMMENT "Generating tfmem's headers for ${arg_TARGET}"
    VERBATIM)
  add_custom_target(${call} DEPENDS ${headers})

  if(NOT TARGET ${arg_TARGET} AND codecs)
    add_library(${arg_TARGET} STATIC)
    # Plugins are shared libraries, and may link it.
    set_target_properties(${arg_TARGET} PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                   CXX_SCAN_FOR_MODULES OFF)
  elseif(NOT TARGET ${arg_TARGET})
    add_library(${arg_TARGET} INTERFACE)
  endif()
  add_dependencies(${arg_TARGET} ${call})
  # target_link_libraries would clash with a use of its other signature on the same target.
  get_target_property(type ${arg_TARGET} TYPE)
  set(prefixes INTERFACE_)
  if(NOT type STREQUAL "INTERFACE_LIBRARY")
    list(APPEND prefixes "")
  elseif(codecs)
    message(FATAL_ERROR "tfmem_generate: CODECS needs a target that compiles sources, and "
                        "${arg_TARGET} is an interface library. If an earlier call made it, put "
                        "the call with CODECS first")
  endif()
  if(codecs)
    target_sources(${arg_TARGET} PRIVATE "${codecs}")
    # The target may be of another folder, which would not know that the file is yet to be made.
    set_source_files_properties("${codecs}" TARGET_DIRECTORY ${arg_TARGET} PROPERTIES GENERATED ON)
  endif()
  foreach(prefix IN LISTS prefixes)
    set_property(TARGET ${arg_TARGET} APPEND PROPERTY ${prefix}LINK_LIBRARIES tfmem::tfmem)
    set_property(TARGET ${arg_TARGET} APPEND PROPERTY ${prefix}INCLUDE_DIRECTORIES
                                                      "$<BUILD_INTERFACE:${output}>")
  endforeach()
endfunction()
