# Compiles the teaching kernels for one GPU, and writes the registers that each takes as C++
# initialisers. Run as a script, with NVCC, ARCHITECTURE, ROOT, GENERATED and OUTPUT.
execute_process(
  COMMAND ${NVCC} -std=c++20 --expt-relaxed-constexpr -I${ROOT} -I${GENERATED} -arch=sm_${ARCHITECTURE}
          --cubin --resource-usage -o ${OUTPUT}.cubin ${ROOT}/gpu/backends/cuda/launch_teaching.cu
  ERROR_VARIABLE log OUTPUT_VARIABLE log COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "entry function '[^']*'|Used [0-9]+ registers" lines "${log}")
foreach(line IN LISTS lines)
  if(line MATCHES "'(.*)'")
    set(symbol ${CMAKE_MATCH_1})
  elseif(line MATCHES "Used ([0-9]+)")
    string(APPEND rows "Compiled{\"${symbol}\", ${ARCHITECTURE}, ${CMAKE_MATCH_1}},\n")
  endif()
endforeach()
file(REMOVE ${OUTPUT}.cubin)
file(WRITE ${OUTPUT} "${rows}")
