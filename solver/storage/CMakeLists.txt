cometune_add_part(storage)

find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
target_link_libraries(cometune_storage PUBLIC cometune::kernels PRIVATE HDF5::HDF5)
