<abi-corpus version='2.1' architecture='elf-amd-x86_64'>
<elf-variable-symbols>
<elf-symbol name='constant__HD_ARG_DATA' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ARG_PRIORITY' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ARG_RANGE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ARG_SIGNED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ERR_ARGUMENT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ERR_BREAKDOWN' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ERR_BUILD' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ERR_DEADLOCK' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ERR_FILE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ERR_ITERATIONS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ERR_MEMORY' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ERR_NOT_FINITE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ERR_NOT_FOUND' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ERR_SETTING' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ERR_SHAPE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ERR_SINGULAR' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ERR_SKIPPED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ERR_STAGNATION' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ERR_STATE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ERR_TYPE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_ERR_UNSUPPORTED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_EVERY_RANK' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_RAW_HANDLE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='constant__HD_READ' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_buffer_context' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_buffer_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_buffer_from_flags' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_buffer_from_range' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_buffer_handle' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_buffer_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_buffer_new_checked' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_buffer_read' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_buffer_read_checked' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_buffer_type' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_buffer_wrap' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_buffer_write' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_buffer_write_checked' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_buffer_zero' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_codelet_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_codelet_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_codelet_set_device_function' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_codelet_set_function' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_codelet_set_kernel' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_codelet_set_poll' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_context_device' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_context_device_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_context_handle' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_context_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_context_queue' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_context_wrap' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_data_acquire' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_data_block' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_data_csr' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_data_custom' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_data_invalidate' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_data_like' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_data_matrix' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_data_part' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_data_partition' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_data_prefetch' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_data_set_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_data_set_pinned' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_data_set_reduction' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_data_shape' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_data_token' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_data_unpartition' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_data_variable' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_data_vector' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_data_yield' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_device_c_version' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_device_describe' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_device_filter' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_device_find' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_device_handle' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_device_has_extension' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_device_kind' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_device_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_device_number' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_device_numbers' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_device_parent' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_device_platform' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_device_property' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_device_property_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_device_select' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_device_split' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_device_text' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_device_version' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_device_wrap' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_error_check' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_error_clear' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_error_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_event_end' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_event_handle' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_event_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_event_notify' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_event_seconds' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_event_status' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_event_time' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_event_wait' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_event_wrap' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_fail' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_host_check' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_image_extent' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_image_format' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_image_from_description' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_image_handle' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_image_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_image_pixel_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_image_read' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_image_wrap' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_image_write' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_inside_task' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_kernel_group_info' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_kernel_handle' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_kernel_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_kernel_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_kernel_parameter' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_kernel_parameter_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_kernel_parameter_index' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_kernel_program' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_kernel_required_group' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_kernel_set_arg' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_kernel_sub_group_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_kernel_sub_group_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_kernel_suggest' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_kernel_unset' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_kernel_wrap' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_last_build_log' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_launch_array' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_launch_native_array' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_library_version' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_live_objects' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_memory_copy_array' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_memory_fill_array' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_memory_map_array' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_memory_migrate_array' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_memory_unmap_array' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_object_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_open' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_platform_at' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_platform_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_platform_device' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_platform_device_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_platform_handle' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_platform_is_heddle' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_platform_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_platform_text' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_platform_wrap' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_program_binary' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_program_compile' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_program_context' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_program_from_binary' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_program_from_built_ins' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_program_from_file' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_program_from_files' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_program_from_source' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_program_from_spirv' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_program_handle' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_program_kernel_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_program_kernel_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_program_link' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_program_log' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_program_was_cached' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_program_wrap' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_queue_barrier_array' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_queue_context' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_queue_device' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_queue_finish' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_queue_flush' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_queue_handle' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_queue_marker_array' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_queue_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_queue_wrap' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_runtime_context' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_runtime_counter' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_runtime_counter_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_runtime_cpu_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_runtime_device' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_runtime_from_policy' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_runtime_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_runtime_pause' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_runtime_resume' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_runtime_worker_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_sampler_handle' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_sampler_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_sampler_wrap' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_span_begin' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_span_end' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_staging_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_staging_data' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_staging_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_staging_type' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_submit_array' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_submit_at' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_svm_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_svm_handle' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_svm_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_svm_type' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_svm_wrap' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_buffer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_can_run' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_codelet' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_copy_seconds' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_csr' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_csr_buffers' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_double' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_int' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_pack' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_packed_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_pointer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_priority' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_run_seconds' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_state' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_unpack' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_unsigned' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_value' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_view' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_task_worker' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_type_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_type_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_wait' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle__hd_wait_task' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_mpi__hd_block_cyclic_owner' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_mpi__hd_data_gather' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_mpi__hd_data_migrate' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_mpi__hd_data_owner' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_mpi__hd_data_scatter' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_mpi__hd_data_set_owner' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_mpi__hd_matrix_from_csr_mpi' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_mpi__hd_matrix_load_mpi' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_mpi__hd_runtime_new_mpi' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_mpi__hd_runtime_rank' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_mpi__hd_runtime_rank_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_apply' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_apply_add' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_apply_adjoint' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_colour' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_cols' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_context' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_eigenpairs' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_entries' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_first_row' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_format' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_from_adjoint' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_from_band' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_from_block' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_from_bsr' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_from_conversion' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_from_csr' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_from_dense' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_from_dia' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_from_diagonal' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_from_ell' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_from_function' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_from_product' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_from_scaling' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_from_selection' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_from_stencil' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_from_sum' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_from_transpose' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_from_triplets' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_get_csr' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_get_dense' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_get_row_numbers' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_get_triplets' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_global_rows' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_independent_set' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_load' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_match' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_move' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_nonzeros' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_order' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_read' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_residual' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_rows' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_save' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_set_format' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_set_values' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_start_move' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_traffic' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_matrix_type' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_check_settings' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_history' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_iterations' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_list_settings' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_method' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_preconditioner' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_prepare' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_report' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_residual' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_set_deflation' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_set_hierarchy' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_set_near_null_space' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_set_preconditioner' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_set_progress' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_set_rigid_motions' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_setup_seconds' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_solve' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_solve_seconds' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_solver_tolerance' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_axpby' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_buffer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_combine' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_context' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_copy' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_copy_part' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_data' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_dot' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_fill' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_from_diagonal' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_from_parts' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_from_selection' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_from_whole' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_length' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_load' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_move' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_multiply' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_new_on' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_norm' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_norm_1' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_norm_max' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_read' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_read_part' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_save' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_scale' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_start_move' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_sum' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_type' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_write' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='heddle_sparse__hd_vector_write_part' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='type__hd_arg' size='32' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='type__hd_arg_kind' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='type__hd_class' size='24' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='type__hd_csr_view' size='40' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='type__hd_data_class' size='80' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='type__hd_error' size='1028' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='type__hd_header' size='16' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='type__hd_mode' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='type__hd_object_head' size='64' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='type__hd_parameter' size='48' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='type__hd_parameter_kind' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='type__hd_pitch' size='16' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='type__hd_policy' size='48' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='type__hd_scalar' size='16' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='type__hd_ticket' size='16' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='type__hd_traffic' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='type__hd_type' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='type__hd_view' size='56' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
</elf-variable-symbols>
<abi-instr address-size='64' path='&lt;stdin&gt;' language='LANG_C11'>
<type-decl name='bool' size-in-bits='8' id='c894953d'/>
<type-decl name='char' size-in-bits='8' id='a84c031d'/>
<array-type-def dimensions='1' type-id='a84c031d' size-in-bits='8192' id='b54ce520'>
<subrange length='1024' type-id='f0981eeb' id='c60446f8'/>
</array-type-def>
<array-type-def dimensions='1' type-id='a84c031d' size-in-bits='8' id='89feb1ec'>
<subrange length='1' type-id='f0981eeb' id='52f813b4'/>
</array-type-def>
<array-type-def dimensions='1' type-id='a84c031d' size-in-bits='160' id='664ac0b7'>
<subrange length='20' type-id='f0981eeb' id='fdca39cf'/>
</array-type-def>
<type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
<enum-decl name='hd_arg_kind' id='30b42016'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='HD_ARG_SIGNED' value='1'/>
<enumerator name='HD_ARG_UNSIGNED' value='2'/>
<enumerator name='HD_ARG_REAL' value='3'/>
<enumerator name='HD_ARG_VALUE' value='4'/>
<enumerator name='HD_ARG_OBJECT' value='5'/>
<enumerator name='HD_ARG_POINTER' value='6'/>
<enumerator name='HD_ARG_LOCAL' value='7'/>
<enumerator name='HD_ARG_DATA' value='32'/>
<enumerator name='HD_ARG_DATA_ALL' value='33'/>
<enumerator name='HD_ARG_SCRATCH' value='34'/>
<enumerator name='HD_ARG_STRIDE' value='35'/>
<enumerator name='HD_ARG_RANGE' value='64'/>
<enumerator name='HD_ARG_GROUP' value='65'/>
<enumerator name='HD_ARG_OFFSET' value='66'/>
<enumerator name='HD_ARG_TO' value='67'/>
<enumerator name='HD_ARG_FROM' value='68'/>
<enumerator name='HD_ARG_TO_PITCH' value='69'/>
<enumerator name='HD_ARG_FROM_PITCH' value='70'/>
<enumerator name='HD_ARG_AFTER' value='71'/>
<enumerator name='HD_ARG_AFTER_ALL' value='72'/>
<enumerator name='HD_ARG_EVENT' value='73'/>
<enumerator name='HD_ARG_RENEW' value='74'/>
<enumerator name='HD_ARG_REACHES' value='75'/>
<enumerator name='HD_ARG_PRIORITY' value='96'/>
<enumerator name='HD_ARG_WORKER' value='97'/>
<enumerator name='HD_ARG_WORK' value='98'/>
<enumerator name='HD_ARG_CALLBACK' value='99'/>
<enumerator name='HD_ARG_TICKET' value='100'/>
<enumerator name='HD_ARG_AFTER_TASK' value='101'/>
<enumerator name='HD_ARG_RANK' value='102'/>
</enum-decl>
<enum-decl name='hd_mode' id='8626de8e'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='HD_READ' value='1'/>
<enumerator name='HD_WRITE' value='2'/>
<enumerator name='HD_UPDATE' value='3'/>
<enumerator name='HD_COMMUTE' value='4'/>
<enumerator name='HD_REDUCE' value='5'/>
</enum-decl>
<enum-decl name='hd_parameter_kind' id='8711e00f'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='HD_PARAMETER_UNKNOWN' value='0'/>
<enumerator name='HD_PARAMETER_VALUE' value='1'/>
<enumerator name='HD_PARAMETER_GLOBAL' value='2'/>
<enumerator name='HD_PARAMETER_CONSTANT' value='3'/>
<enumerator name='HD_PARAMETER_LOCAL' value='4'/>
<enumerator name='HD_PARAMETER_IMAGE' value='5'/>
<enumerator name='HD_PARAMETER_SAMPLER' value='6'/>
</enum-decl>
<enum-decl name='hd_traffic' id='b8940d22'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='HD_MESSAGES_SENT' value='0'/>
<enumerator name='HD_BYTES_SENT' value='1'/>
<enumerator name='HD_REDUCTIONS' value='2'/>
</enum-decl>
<enum-decl name='hd_type' id='8b2cfdd9'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='HD_BYTES' value='0'/>
<enumerator name='HD_I8' value='1'/>
<enumerator name='HD_U8' value='2'/>
<enumerator name='HD_I16' value='3'/>
<enumerator name='HD_U16' value='4'/>
<enumerator name='HD_I32' value='5'/>
<enumerator name='HD_U32' value='6'/>
<enumerator name='HD_I64' value='7'/>
<enumerator name='HD_U64' value='8'/>
<enumerator name='HD_F16' value='9'/>
<enumerator name='HD_F32' value='10'/>
<enumerator name='HD_F64' value='11'/>
<enumerator name='HD_C32' value='12'/>
<enumerator name='HD_C64' value='13'/>
</enum-decl>
<enum-decl name='is_HD_ARG_DATA' id='ce369bff'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ARG_DATA' value='32'/>
</enum-decl>
<enum-decl name='is_HD_ARG_PRIORITY' id='05d3e61f'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ARG_PRIORITY' value='96'/>
</enum-decl>
<enum-decl name='is_HD_ARG_RANGE' id='53bd332c'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ARG_RANGE' value='64'/>
</enum-decl>
<enum-decl name='is_HD_ARG_SIGNED' id='481e5923'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ARG_SIGNED' value='1'/>
</enum-decl>
<enum-decl name='is_HD_ERR_ARGUMENT' id='6637c959'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ERR_ARGUMENT' value='-20001'/>
</enum-decl>
<enum-decl name='is_HD_ERR_BREAKDOWN' id='c669c3e5'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ERR_BREAKDOWN' value='-20103'/>
</enum-decl>
<enum-decl name='is_HD_ERR_BUILD' id='de92df86'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ERR_BUILD' value='-20006'/>
</enum-decl>
<enum-decl name='is_HD_ERR_DEADLOCK' id='309ce373'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ERR_DEADLOCK' value='-20050'/>
</enum-decl>
<enum-decl name='is_HD_ERR_FILE' id='bc89eeb8'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ERR_FILE' value='-20007'/>
</enum-decl>
<enum-decl name='is_HD_ERR_ITERATIONS' id='9b48f66a'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ERR_ITERATIONS' value='-20101'/>
</enum-decl>
<enum-decl name='is_HD_ERR_MEMORY' id='ae967559'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ERR_MEMORY' value='-20008'/>
</enum-decl>
<enum-decl name='is_HD_ERR_NOT_FINITE' id='83360df3'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ERR_NOT_FINITE' value='-20104'/>
</enum-decl>
<enum-decl name='is_HD_ERR_NOT_FOUND' id='e738e420'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ERR_NOT_FOUND' value='-20005'/>
</enum-decl>
<enum-decl name='is_HD_ERR_SETTING' id='8f3e40fa'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ERR_SETTING' value='-20004'/>
</enum-decl>
<enum-decl name='is_HD_ERR_SHAPE' id='e180e61b'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ERR_SHAPE' value='-20003'/>
</enum-decl>
<enum-decl name='is_HD_ERR_SINGULAR' id='4438dc43'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ERR_SINGULAR' value='-20105'/>
</enum-decl>
<enum-decl name='is_HD_ERR_SKIPPED' id='0be4199e'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ERR_SKIPPED' value='-20051'/>
</enum-decl>
<enum-decl name='is_HD_ERR_STAGNATION' id='6679eef2'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ERR_STAGNATION' value='-20102'/>
</enum-decl>
<enum-decl name='is_HD_ERR_STATE' id='415a4463'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ERR_STATE' value='-20010'/>
</enum-decl>
<enum-decl name='is_HD_ERR_TYPE' id='84f99bbe'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ERR_TYPE' value='-20002'/>
</enum-decl>
<enum-decl name='is_HD_ERR_UNSUPPORTED' id='b6f236d1'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_ERR_UNSUPPORTED' value='-20009'/>
</enum-decl>
<enum-decl name='is_HD_EVERY_RANK' id='a547c2fc'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_EVERY_RANK' value='-1'/>
</enum-decl>
<enum-decl name='is_HD_RAW_HANDLE' id='c872b767'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_RAW_HANDLE' value='255'/>
</enum-decl>
<enum-decl name='is_HD_READ' id='5df7af1a'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='is_HD_READ' value='1'/>
</enum-decl>
<type-decl name='int' size-in-bits='32' id='95e97e5e'/>
<type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
<type-decl name='signed char' size-in-bits='8' id='28577a57'/>
<array-type-def dimensions='1' type-id='b59d7dce' size-in-bits='192' id='3160e158'>
<subrange length='3' type-id='f0981eeb' id='56f209d2'/>
</array-type-def>
<class-decl name='_IO_FILE' size-in-bits='1728' is-struct='yes' visibility='default' id='ec1ed955'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='_flags' type-id='95e97e5e' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='_IO_read_ptr' type-id='26a90f95' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='_IO_read_end' type-id='26a90f95' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='_IO_read_base' type-id='26a90f95' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='_IO_write_base' type-id='26a90f95' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='_IO_write_ptr' type-id='26a90f95' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='_IO_write_end' type-id='26a90f95' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='448'>
<var-decl name='_IO_buf_base' type-id='26a90f95' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='512'>
<var-decl name='_IO_buf_end' type-id='26a90f95' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='576'>
<var-decl name='_IO_save_base' type-id='26a90f95' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='640'>
<var-decl name='_IO_backup_base' type-id='26a90f95' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='704'>
<var-decl name='_IO_save_end' type-id='26a90f95' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='768'>
<var-decl name='_markers' type-id='e4c6fa61' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='832'>
<var-decl name='_chain' type-id='dca988a5' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='896'>
<var-decl name='_fileno' type-id='95e97e5e' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='928'>
<var-decl name='_flags2' type-id='95e97e5e' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='960'>
<var-decl name='_old_offset' type-id='79989e9c' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='1024'>
<var-decl name='_cur_column' type-id='f0981eec' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='1040'>
<var-decl name='_vtable_offset' type-id='28577a57' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='1048'>
<var-decl name='_shortbuf' type-id='89feb1ec' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='1088'>
<var-decl name='_lock' type-id='cecf4ea7' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='1152'>
<var-decl name='_offset' type-id='724e4de6' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='1216'>
<var-decl name='_codecvt' type-id='570f8c59' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='1280'>
<var-decl name='_wide_data' type-id='c65a1f29' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='1344'>
<var-decl name='_freeres_list' type-id='dca988a5' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='1408'>
<var-decl name='_freeres_buf' type-id='eaa32e2f' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='1472'>
<var-decl name='__pad5' type-id='b59d7dce' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='1536'>
<var-decl name='_mode' type-id='95e97e5e' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='1568'>
<var-decl name='_unused2' type-id='664ac0b7' visibility='default'/>
</data-member>
</class-decl>
<class-decl name='_cl_image_desc' size-in-bits='576' is-struct='yes' visibility='default' id='6ec34769'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='image_type' type-id='d42a58b6' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='image_width' type-id='b59d7dce' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='image_height' type-id='b59d7dce' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='image_depth' type-id='b59d7dce' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='image_array_size' type-id='b59d7dce' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='image_row_pitch' type-id='b59d7dce' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='image_slice_pitch' type-id='b59d7dce' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='448'>
<var-decl name='num_mip_levels' type-id='9b16d75c' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='480'>
<var-decl name='num_samples' type-id='9b16d75c' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='512'>
<var-decl name='' type-id='ac5ab595' visibility='default'/>
</data-member>
</class-decl>
<class-decl name='_cl_image_format' size-in-bits='64' is-struct='yes' visibility='default' id='8c56775b'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='image_channel_order' type-id='4248e920' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='32'>
<var-decl name='image_channel_data_type' type-id='cd505220' visibility='default'/>
</data-member>
</class-decl>
<class-decl name='hd_arg' size-in-bits='256' is-struct='yes' visibility='default' id='adeb7f2a'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='kind' type-id='8f92235e' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='32'>
<var-decl name='detail' type-id='8f92235e' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='as' type-id='ac5ab596' visibility='default'/>
</data-member>
</class-decl>
<class-decl name='hd_class' size-in-bits='192' is-struct='yes' visibility='default' id='2daf3fca'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='name' type-id='80f4b756' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='size' type-id='b59d7dce' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='destroy' type-id='b7f9d8e6' visibility='default'/>
</data-member>
</class-decl>
<class-decl name='hd_csr_view' size-in-bits='320' is-struct='yes' visibility='default' id='21883656'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='rows' type-id='b59d7dce' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='cols' type-id='b59d7dce' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='row_start' type-id='505bed1a' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='column' type-id='1f526493' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='value' type-id='eaa32e2f' visibility='default'/>
</data-member>
</class-decl>
<class-decl name='hd_data_class' size-in-bits='640' is-struct='yes' visibility='default' id='86281551'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='context' type-id='eaa32e2f' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='size' type-id='5d1dd8bc' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='pack' type-id='58c2ecf2' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='unpack' type-id='33beb5fd' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='create' type-id='f40a3837' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='destroy' type-id='debb4ee8' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='reserved' type-id='209ef23f' visibility='default'/>
</data-member>
</class-decl>
<class-decl name='hd_error' size-in-bits='8224' is-struct='yes' visibility='default' id='d3df935c'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='code' type-id='95e97e5e' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='32'>
<var-decl name='message' type-id='b54ce520' visibility='default'/>
</data-member>
</class-decl>
<class-decl name='hd_header' size-in-bits='128' is-struct='yes' visibility='default' id='f616a843'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='name' type-id='80f4b756' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='text' type-id='80f4b756' visibility='default'/>
</data-member>
</class-decl>
<class-decl name='hd_object_head' size-in-bits='512' is-struct='yes' visibility='default' id='db72d1e4'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='reserved' type-id='2095f7e3' visibility='default'/>
</data-member>
</class-decl>
<class-decl name='hd_parameter' size-in-bits='384' is-struct='yes' visibility='default' id='d39095cd'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='name' type-id='80f4b756' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='type_name' type-id='80f4b756' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='kind' type-id='925642cb' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='160'>
<var-decl name='type' type-id='a620720d' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='lanes' type-id='f0981eed' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='size' type-id='b59d7dce' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='readable' type-id='c894953d' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='328'>
<var-decl name='writable' type-id='c894953d' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='352'>
<var-decl name='shape' type-id='d42a58b6' visibility='default'/>
</data-member>
</class-decl>
<class-decl name='hd_pitch' size-in-bits='128' is-struct='yes' visibility='default' id='9f5fd328'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='row' type-id='b59d7dce' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='slice' type-id='b59d7dce' visibility='default'/>
</data-member>
</class-decl>
<class-decl name='hd_policy' size-in-bits='384' is-struct='yes' visibility='default' id='8122ba1c'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='push' type-id='c7d43638' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='pop' type-id='27d09364' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='reserved' type-id='209ef23f' visibility='default'/>
</data-member>
</class-decl>
<class-decl name='hd_scalar' size-in-bits='128' is-struct='yes' visibility='default' id='8b88648a'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='real' type-id='a0eb0f08' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='imaginary' type-id='a0eb0f08' visibility='default'/>
</data-member>
</class-decl>
<class-decl name='hd_ticket' size-in-bits='128' is-struct='yes' visibility='default' id='1770f82e'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='slot' type-id='7f7c0e3f' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='serial' type-id='9c313c2d' visibility='default'/>
</data-member>
</class-decl>
<class-decl name='hd_view' size-in-bits='448' is-struct='yes' visibility='default' id='ab09ccf3'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='data' type-id='eaa32e2f' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='rows' type-id='b59d7dce' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='128'>
<var-decl name='cols' type-id='b59d7dce' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='192'>
<var-decl name='stride' type-id='b59d7dce' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='256'>
<var-decl name='layers' type-id='b59d7dce' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='320'>
<var-decl name='layer_stride' type-id='b59d7dce' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='384'>
<var-decl name='type' type-id='a620720d' visibility='default'/>
</data-member>
</class-decl>
<class-decl name='__anonymous_struct__1' size-in-bits='128' is-struct='yes' is-anonymous='yes' visibility='default' id='e7f43f72'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='function' type-id='1ed1e4cd' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='data' type-id='eaa32e2f' visibility='default'/>
</data-member>
</class-decl>
<class-decl name='__anonymous_struct__' size-in-bits='128' is-struct='yes' is-anonymous='yes' visibility='default' id='e7f43f73'>
<data-member access='public' layout-offset-in-bits='0'>
<var-decl name='data' type-id='eaa32e2f' visibility='default'/>
</data-member>
<data-member access='public' layout-offset-in-bits='64'>
<var-decl name='count' type-id='b59d7dce' visibility='default'/>
</data-member>
</class-decl>
<typedef-decl name='FILE' type-id='ec1ed955' id='aa12d1ba'/>
<typedef-decl name='MPI_Comm' type-id='ede5c707' id='0013bf71'/>
<typedef-decl name='_IO_lock_t' type-id='48b5725f' id='bb4788fa'/>
<typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
<typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
<typedef-decl name='__off64_t' type-id='95e97e5f' id='724e4de6'/>
<typedef-decl name='__off_t' type-id='95e97e5f' id='79989e9c'/>
<typedef-decl name='__uint32_t' type-id='f0981eed' id='62f1140c'/>
<typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
<typedef-decl name='cl_bitfield' type-id='8306064d' id='12ed55c1'/>
<typedef-decl name='cl_channel_order' type-id='9b16d75c' id='4248e920'/>
<typedef-decl name='cl_channel_type' type-id='9b16d75c' id='cd505220'/>
<typedef-decl name='cl_command_queue' type-id='ffab62bb' id='a3400861'/>
<typedef-decl name='cl_context' type-id='1dc21a5d' id='99772d97'/>
<typedef-decl name='cl_device_id' type-id='a6672b32' id='dc0b631e'/>
<typedef-decl name='cl_device_info' type-id='9b16d75c' id='c14163a7'/>
<typedef-decl name='cl_event' type-id='0bbf1554' id='7ea611ec'/>
<typedef-decl name='cl_image_desc' type-id='6ec34769' id='d00d687b'/>
<typedef-decl name='cl_image_format' type-id='8c56775b' id='58e31999'/>
<typedef-decl name='cl_int' type-id='3ff5601b' id='44aa0ced'/>
<typedef-decl name='cl_kernel' type-id='b6c45c8b' id='87b65c79'/>
<typedef-decl name='cl_kernel_work_group_info' type-id='9b16d75c' id='774f12f0'/>
<typedef-decl name='cl_map_flags' type-id='12ed55c1' id='04af9796'/>
<typedef-decl name='cl_mem' type-id='4878dc77' id='977296f5'/>
<typedef-decl name='cl_mem_flags' type-id='12ed55c1' id='ac7b4fd9'/>
<typedef-decl name='cl_mem_migration_flags' type-id='12ed55c1' id='537e560a'/>
<typedef-decl name='cl_mem_object_type' type-id='9b16d75c' id='d42a58b6'/>
<typedef-decl name='cl_platform_id' type-id='bd4552c7' id='76527bb5'/>
<typedef-decl name='cl_platform_info' type-id='9b16d75c' id='eadb7d74'/>
<typedef-decl name='cl_profiling_info' type-id='9b16d75c' id='eee156b3'/>
<typedef-decl name='cl_program' type-id='33e423e0' id='b00c4d20'/>
<typedef-decl name='cl_sampler' type-id='30bce4c4' id='85a0b344'/>
<typedef-decl name='cl_uint' type-id='8f92235e' id='9b16d75c'/>
<typedef-decl name='cl_ulong' type-id='9c313c2d' id='8306064d'/>
<typedef-decl name='hd_arg' type-id='adeb7f2a' id='e819b7e7'/>
<typedef-decl name='hd_arg_kind' type-id='30b42016' id='370f843a'/>
<typedef-decl name='hd_buffer' type-id='4d569104' id='72ab993b'/>
<typedef-decl name='hd_class' type-id='2daf3fca' id='d83498bf'/>
<typedef-decl name='hd_codelet' type-id='c1242e08' id='d8997259'/>
<typedef-decl name='hd_context' type-id='3f98f0e5' id='c3b75a3c'/>
<typedef-decl name='hd_csr_view' type-id='21883656' id='1b5004fd'/>
<typedef-decl name='hd_data' type-id='d526908a' id='16978465'/>
<typedef-decl name='hd_data_class' type-id='86281551' id='f7822c0e'/>
<typedef-decl name='hd_device' type-id='79c1094c' id='db0b3bb3'/>
<typedef-decl name='hd_device_function' type-id='feafe8fe' id='60e4160c'/>
<typedef-decl name='hd_error' type-id='d3df935c' id='353cf211'/>
<typedef-decl name='hd_event' type-id='13167c76' id='2da1c65f'/>
<typedef-decl name='hd_header' type-id='f616a843' id='d5d6e420'/>
<typedef-decl name='hd_image' type-id='6bcd7d2f' id='e2c22bba'/>
<typedef-decl name='hd_kernel' type-id='59d3a383' id='2abd1798'/>
<typedef-decl name='hd_matrix' type-id='1216a657' id='30d41dac'/>
<typedef-decl name='hd_matrix_function' type-id='12d3a01e' id='eef6050d'/>
<typedef-decl name='hd_mode' type-id='8626de8e' id='281918d2'/>
<typedef-decl name='hd_object_head' type-id='db72d1e4' id='10f7bc25'/>
<typedef-decl name='hd_parameter' type-id='d39095cd' id='61a944d0'/>
<typedef-decl name='hd_parameter_kind' type-id='8711e00f' id='925642cb'/>
<typedef-decl name='hd_pitch' type-id='9f5fd328' id='d3581e71'/>
<typedef-decl name='hd_platform' type-id='cd26b421' id='bd527472'/>
<typedef-decl name='hd_policy' type-id='8122ba1c' id='d6dfc33f'/>
<typedef-decl name='hd_poll_function' type-id='8703defc' id='62466369'/>
<typedef-decl name='hd_precondition_function' type-id='12d3a01e' id='dd25517c'/>
<typedef-decl name='hd_program' type-id='9b8f7f0a' id='7238b48b'/>
<typedef-decl name='hd_progress_function' type-id='a6c553c4' id='343e1dfb'/>
<typedef-decl name='hd_queue' type-id='99f4800d' id='21d64578'/>
<typedef-decl name='hd_runtime' type-id='ffac5872' id='237e20eb'/>
<typedef-decl name='hd_sampler' type-id='04f8d906' id='cc58c10f'/>
<typedef-decl name='hd_scalar' type-id='8b88648a' id='0fc2d19d'/>
<typedef-decl name='hd_solver' type-id='9c4a0ed5' id='4aa2b2a6'/>
<typedef-decl name='hd_staging' type-id='eef19d07' id='ddcbb6e6'/>
<typedef-decl name='hd_svm' type-id='ff13183e' id='86f072a3'/>
<typedef-decl name='hd_task' type-id='611af1b7' id='4bb9df2c'/>
<typedef-decl name='hd_task_function' type-id='d262c486' id='b42cb18d'/>
<typedef-decl name='hd_ticket' type-id='1770f82e' id='f22f5da5'/>
<typedef-decl name='hd_traffic' type-id='b8940d22' id='f96c0b86'/>
<typedef-decl name='hd_type' type-id='8b2cfdd9' id='a620720d'/>
<typedef-decl name='hd_vector' type-id='229beb51' id='ad1708c2'/>
<typedef-decl name='hd_view' type-id='ab09ccf3' id='19cb29b8'/>
<typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
<typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
<typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
<typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
<typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
<union-decl name='__anonymous_union__' size-in-bits='64' is-anonymous='yes' visibility='default' id='ac5ab595'>
<data-member access='public'>
<var-decl name='buffer' type-id='977296f5' visibility='default'/>
</data-member>
<data-member access='public'>
<var-decl name='mem_object' type-id='977296f5' visibility='default'/>
</data-member>
</union-decl>
<union-decl name='__anonymous_union__1' size-in-bits='192' is-anonymous='yes' visibility='default' id='ac5ab596'>
<data-member access='public'>
<var-decl name='sizes' type-id='3160e158' visibility='default'/>
</data-member>
<data-member access='public'>
<var-decl name='integer' type-id='9da381c4' visibility='default'/>
</data-member>
<data-member access='public'>
<var-decl name='natural' type-id='9c313c2d' visibility='default'/>
</data-member>
<data-member access='public'>
<var-decl name='real' type-id='a0eb0f08' visibility='default'/>
</data-member>
<data-member access='public'>
<var-decl name='object' type-id='eaa32e2f' visibility='default'/>
</data-member>
<data-member access='public'>
<var-decl name='pointer' type-id='eaa32e2f' visibility='default'/>
</data-member>
<data-member access='public'>
<var-decl name='event' type-id='627e1202' visibility='default'/>
</data-member>
<data-member access='public'>
<var-decl name='array' type-id='e7f43f73' visibility='default'/>
</data-member>
<data-member access='public'>
<var-decl name='callback' type-id='e7f43f72' visibility='default'/>
</data-member>
<data-member access='public'>
<var-decl name='ticket' type-id='f22f5da5' visibility='default'/>
</data-member>
</union-decl>
<type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
<type-decl name='unsigned int' size-in-bits='32' id='f0981eed'/>
<type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
<type-decl name='unsigned short int' size-in-bits='16' id='f0981eec'/>
<array-type-def dimensions='1' type-id='eaa32e2f' size-in-bits='256' id='209ef23f'>
<subrange length='4' type-id='f0981eeb' id='16fe7105'/>
</array-type-def>
<array-type-def dimensions='1' type-id='eaa32e2f' size-in-bits='512' id='2095f7e3'>
<subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
</array-type-def>
<pointer-type-def type-id='aa12d1ba' id='822cd80b'/>
<pointer-type-def type-id='ec1ed955' id='dca988a5'/>
<pointer-type-def type-id='a4036571' id='570f8c59'/>
<pointer-type-def type-id='bb4788fa' id='cecf4ea7'/>
<pointer-type-def type-id='010ae0b9' id='e4c6fa61'/>
<pointer-type-def type-id='79bd3751' id='c65a1f29'/>
<pointer-type-def type-id='d42c2e2b' id='ffab62bb'/>
<pointer-type-def type-id='69ce525d' id='1dc21a5d'/>
<pointer-type-def type-id='21769944' id='a6672b32'/>
<pointer-type-def type-id='aafbd1ee' id='0bbf1554'/>
<pointer-type-def type-id='e4aaf9ab' id='b6c45c8b'/>
<pointer-type-def type-id='15abe9ef' id='4878dc77'/>
<pointer-type-def type-id='1341394f' id='bd4552c7'/>
<pointer-type-def type-id='62d5aad2' id='33e423e0'/>
<pointer-type-def type-id='78d17d4e' id='30bce4c4'/>
<pointer-type-def type-id='b9c9a5c0' id='32246342'/>
<pointer-type-def type-id='c3e6531f' id='9e833783'/>
<pointer-type-def type-id='b2b0afff' id='1427cee3'/>
<pointer-type-def type-id='2686c0a2' id='03d0b594'/>
<pointer-type-def type-id='3bef7a97' id='caf8d1f3'/>
<pointer-type-def type-id='13c8a721' id='cfbc4add'/>
<pointer-type-def type-id='9930d95c' id='3241eac6'/>
<pointer-type-def type-id='67e8535b' id='4566d9a7'/>
<pointer-type-def type-id='c894953d' id='d8e6b335'/>
<pointer-type-def type-id='a84c031d' id='26a90f95'/>
<qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
<pointer-type-def type-id='9b45d938' id='80f4b756'/>
<pointer-type-def type-id='403dbc71' id='e5f872ed'/>
<pointer-type-def type-id='c1fc0623' id='b13a15d7'/>
<pointer-type-def type-id='30a0f563' id='d61ed70f'/>
<pointer-type-def type-id='a640c3b4' id='398f9a4e'/>
<pointer-type-def type-id='a8b39846' id='35ca67c0'/>
<pointer-type-def type-id='33f1b329' id='a5cfcfdd'/>
<pointer-type-def type-id='c861ccbe' id='0ad4b470'/>
<pointer-type-def type-id='646eb073' id='a552b9bf'/>
<pointer-type-def type-id='1cb3de55' id='43d28401'/>
<pointer-type-def type-id='a0971d64' id='db20f126'/>
<pointer-type-def type-id='8f3a9e77' id='035c65bb'/>
<pointer-type-def type-id='cacf0f16' id='36b5e028'/>
<pointer-type-def type-id='99911cd5' id='83f26149'/>
<pointer-type-def type-id='47e1f19f' id='8f576f9b'/>
<qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
<pointer-type-def type-id='b99c00c9' id='13956559'/>
<qualified-type-def type-id='d00d687b' const='yes' id='631c73cb'/>
<pointer-type-def type-id='631c73cb' id='e6ca6b33'/>
<qualified-type-def type-id='58e31999' const='yes' id='51ffbd09'/>
<pointer-type-def type-id='51ffbd09' id='3896be19'/>
<qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491'/>
<pointer-type-def type-id='c80c3491' id='a6370261'/>
<pointer-type-def type-id='6baa596f' id='c44cdb3b'/>
<qualified-type-def type-id='e819b7e7' const='yes' id='b6557537'/>
<pointer-type-def type-id='b6557537' id='25875ca7'/>
<qualified-type-def type-id='72ab993b' const='yes' id='5ced960b'/>
<pointer-type-def type-id='5ced960b' id='6b0355f3'/>
<qualified-type-def type-id='d83498bf' const='yes' id='b669e1af'/>
<pointer-type-def type-id='b669e1af' id='adae045f'/>
<qualified-type-def type-id='d8997259' const='yes' id='75886029'/>
<pointer-type-def type-id='75886029' id='08af24b9'/>
<pointer-type-def type-id='5920e579' id='60c90745'/>
<qualified-type-def type-id='c3b75a3c' const='yes' id='1b1387cc'/>
<pointer-type-def type-id='1b1387cc' id='85beef12'/>
<qualified-type-def type-id='16978465' const='yes' id='0aca5155'/>
<pointer-type-def type-id='0aca5155' id='7b7e4aed'/>
<qualified-type-def type-id='f7822c0e' const='yes' id='39b6c89e'/>
<pointer-type-def type-id='39b6c89e' id='8ebdf35c'/>
<qualified-type-def type-id='db0b3bb3' const='yes' id='b91f73a3'/>
<pointer-type-def type-id='b91f73a3' id='f582e0ab'/>
<qualified-type-def type-id='2da1c65f' const='yes' id='c46949cf'/>
<pointer-type-def type-id='c46949cf' id='16bf537f'/>
<qualified-type-def type-id='d5d6e420' const='yes' id='4057d9d0'/>
<pointer-type-def type-id='4057d9d0' id='444c248e'/>
<qualified-type-def type-id='e2c22bba' const='yes' id='d8bdccea'/>
<pointer-type-def type-id='d8bdccea' id='f2c95240'/>
<qualified-type-def type-id='2abd1798' const='yes' id='bd5a6c48'/>
<pointer-type-def type-id='bd5a6c48' id='77589e46'/>
<qualified-type-def type-id='30d41dac' const='yes' id='8bbfbadc'/>
<pointer-type-def type-id='8bbfbadc' id='f4d35142'/>
<qualified-type-def type-id='61a944d0' const='yes' id='010e3800'/>
<pointer-type-def type-id='010e3800' id='d3626a1e'/>
<pointer-type-def type-id='425d7412' id='cdbb5684'/>
<qualified-type-def type-id='bd527472' const='yes' id='1a287722'/>
<pointer-type-def type-id='1a287722' id='35b36198'/>
<qualified-type-def type-id='d6dfc33f' const='yes' id='62fc358f'/>
<pointer-type-def type-id='62fc358f' id='780872bf'/>
<qualified-type-def type-id='7238b48b' const='yes' id='b9ad079b'/>
<pointer-type-def type-id='b9ad079b' id='fc631ba3'/>
<qualified-type-def type-id='21d64578' const='yes' id='80842408'/>
<pointer-type-def type-id='80842408' id='7204e186'/>
<qualified-type-def type-id='237e20eb' const='yes' id='a348b87b'/>
<pointer-type-def type-id='a348b87b' id='5c7a2783'/>
<qualified-type-def type-id='cc58c10f' const='yes' id='6957935f'/>
<pointer-type-def type-id='6957935f' id='49dd212f'/>
<qualified-type-def type-id='0fc2d19d' const='yes' id='efe9102d'/>
<pointer-type-def type-id='efe9102d' id='b2e43b05'/>
<qualified-type-def type-id='4aa2b2a6' const='yes' id='c79ef5d6'/>
<pointer-type-def type-id='c79ef5d6' id='3b3d3bb4'/>
<qualified-type-def type-id='ddcbb6e6' const='yes' id='07874296'/>
<pointer-type-def type-id='07874296' id='95ee0df4'/>
<qualified-type-def type-id='86f072a3' const='yes' id='b7b6c793'/>
<pointer-type-def type-id='b7b6c793' id='edbc683b'/>
<qualified-type-def type-id='4bb9df2c' const='yes' id='e1b580fc'/>
<pointer-type-def type-id='e1b580fc' id='26b9d0e2'/>
<qualified-type-def type-id='ad1708c2' const='yes' id='6da26972'/>
<pointer-type-def type-id='6da26972' id='eeabd588'/>
<qualified-type-def type-id='eeabd588' const='yes' id='dbac5f5b'/>
<pointer-type-def type-id='dbac5f5b' id='415a3ee3'/>
<qualified-type-def type-id='3ff5601b' const='yes' id='922df12b'/>
<pointer-type-def type-id='922df12b' id='1f526493'/>
<qualified-type-def type-id='9da381c4' const='yes' id='f07b7694'/>
<pointer-type-def type-id='f07b7694' id='505bed1a'/>
<qualified-type-def type-id='b59d7dce' const='yes' id='d0fa5dde'/>
<pointer-type-def type-id='d0fa5dde' id='ee21e71c'/>
<qualified-type-def type-id='9c313c2d' const='yes' id='c3b7ba7d'/>
<pointer-type-def type-id='c3b7ba7d' id='713a56f5'/>
<pointer-type-def type-id='93924d9c' id='a4742926'/>
<pointer-type-def type-id='28fafdbc' id='472eb2ae'/>
<pointer-type-def type-id='eb95296c' id='d358986e'/>
<pointer-type-def type-id='c72e9151' id='02b80465'/>
<pointer-type-def type-id='24d2c843' id='33c8e217'/>
<pointer-type-def type-id='7d7b3803' id='8205de57'/>
<pointer-type-def type-id='6435ae17' id='7577e48b'/>
<pointer-type-def type-id='f88c207f' id='bbac15c3'/>
<pointer-type-def type-id='a0eb0f08' id='7408d286'/>
<pointer-type-def type-id='72ab993b' id='858fb132'/>
<pointer-type-def type-id='a3caf871' id='4a32d755'/>
<pointer-type-def type-id='62ff8efd' id='8316ac29'/>
<pointer-type-def type-id='52f2e053' id='bcddec17'/>
<pointer-type-def type-id='c2b25470' id='acf1256a'/>
<pointer-type-def type-id='d233195a' id='a5503a04'/>
<pointer-type-def type-id='d2db75a4' id='0284433e'/>
<pointer-type-def type-id='3c8ad6c4' id='9a9c85ae'/>
<pointer-type-def type-id='858fb132' id='5933c8c8'/>
<pointer-type-def type-id='d8997259' id='ac5a1e5e'/>
<pointer-type-def type-id='4cfae1e6' id='19d82cc0'/>
<pointer-type-def type-id='c3b75a3c' id='e2e13945'/>
<pointer-type-def type-id='ec4b3a02' id='66d9991c'/>
<pointer-type-def type-id='6985b775' id='a7dab071'/>
<pointer-type-def type-id='e071be62' id='3785204c'/>
<pointer-type-def type-id='6dc71ee9' id='4d550885'/>
<pointer-type-def type-id='bbe2ac24' id='1b12cc06'/>
<pointer-type-def type-id='20b3e997' id='abef7f4b'/>
<pointer-type-def type-id='2e5f9e4e' id='86dee738'/>
<pointer-type-def type-id='66e309e1' id='257a85bd'/>
<pointer-type-def type-id='cf298289' id='e04cc6bd'/>
<pointer-type-def type-id='16978465' id='c4c52588'/>
<pointer-type-def type-id='3bd8e17b' id='82c29e2f'/>
<pointer-type-def type-id='8e41ec69' id='39c50a1d'/>
<pointer-type-def type-id='57a81223' id='0ebb28b7'/>
<pointer-type-def type-id='a6d78270' id='dc63f0ca'/>
<pointer-type-def type-id='7db46876' id='edab7bb0'/>
<pointer-type-def type-id='4447f05d' id='4d2de569'/>
<pointer-type-def type-id='3cc86465' id='01a299e1'/>
<pointer-type-def type-id='875f2e0d' id='8f0ed2d9'/>
<pointer-type-def type-id='fb3855d7' id='5b4af863'/>
<pointer-type-def type-id='db0b3bb3' id='7e2494ca'/>
<pointer-type-def type-id='af0fe654' id='7bc2fbb6'/>
<pointer-type-def type-id='a478c757' id='61cebf6b'/>
<pointer-type-def type-id='99c12ae6' id='cec27f90'/>
<pointer-type-def type-id='e297f53f' id='ed5d1f9b'/>
<pointer-type-def type-id='4b593437' id='b6a5c513'/>
<pointer-type-def type-id='34eb12e3' id='51d5355f'/>
<pointer-type-def type-id='ca0b9e3f' id='1b974b23'/>
<qualified-type-def type-id='7e2494ca' const='yes' id='58687795'/>
<pointer-type-def type-id='58687795' id='eb7481ad'/>
<pointer-type-def type-id='7e2494ca' id='73965ca0'/>
<pointer-type-def type-id='60e4160c' id='76d9e79d'/>
<pointer-type-def type-id='353cf211' id='7910e6ca'/>
<pointer-type-def type-id='2da1c65f' id='82556f1c'/>
<pointer-type-def type-id='e3a5e438' id='d543beb2'/>
<pointer-type-def type-id='9a73276a' id='736ce4b4'/>
<pointer-type-def type-id='cad14768' id='fd9623aa'/>
<pointer-type-def type-id='67c7ed4b' id='ff310e1f'/>
<pointer-type-def type-id='82556f1c' id='627e1202'/>
<pointer-type-def type-id='e2c22bba' id='30bd5e77'/>
<pointer-type-def type-id='4465d553' id='b3b318f7'/>
<pointer-type-def type-id='d12d1d65' id='82210149'/>
<pointer-type-def type-id='e917dfe9' id='01d826c5'/>
<pointer-type-def type-id='2abd1798' id='b5ff15a3'/>
<pointer-type-def type-id='07275b4b' id='47e1d527'/>
<pointer-type-def type-id='31354803' id='783fdcc7'/>
<pointer-type-def type-id='30d41dac' id='ec21f99f'/>
<pointer-type-def type-id='9d7636b0' id='24135efa'/>
<pointer-type-def type-id='a82ef830' id='8bbde992'/>
<pointer-type-def type-id='e9639076' id='f01863f8'/>
<pointer-type-def type-id='dca2fa4b' id='746c75d7'/>
<pointer-type-def type-id='83be0d36' id='fe5a1c10'/>
<pointer-type-def type-id='d44cd7b4' id='3972477e'/>
<pointer-type-def type-id='f5c99d16' id='b3e74078'/>
<pointer-type-def type-id='19a3ade6' id='82ecc5c8'/>
<pointer-type-def type-id='6db836d4' id='81e962ee'/>
<pointer-type-def type-id='d539db6d' id='768abab9'/>
<pointer-type-def type-id='b03944a3' id='b44da4cf'/>
<pointer-type-def type-id='fb4750df' id='ee3fb793'/>
<pointer-type-def type-id='59b2c8b5' id='62ed4191'/>
<pointer-type-def type-id='2445278a' id='b9951fb4'/>
<pointer-type-def type-id='5c595219' id='4c1a488d'/>
<pointer-type-def type-id='97c246b9' id='004ac905'/>
<pointer-type-def type-id='2b1e129b' id='d47eca9f'/>
<pointer-type-def type-id='3fd46264' id='963f12e6'/>
<pointer-type-def type-id='0bbc4cf3' id='49cfc41f'/>
<pointer-type-def type-id='f7f29e52' id='bb0403fc'/>
<qualified-type-def type-id='ec21f99f' const='yes' id='59dfcb2c'/>
<pointer-type-def type-id='59dfcb2c' id='814c9a72'/>
<pointer-type-def type-id='eef6050d' id='9c191336'/>
<pointer-type-def type-id='d3581e71' id='3847f95e'/>
<pointer-type-def type-id='bd527472' id='ee522849'/>
<pointer-type-def type-id='3ea26b56' id='e02d50b0'/>
<pointer-type-def type-id='1a7c1b4f' id='8c772423'/>
<pointer-type-def type-id='dd0528eb' id='62ed2207'/>
<pointer-type-def type-id='62466369' id='48aeeb9a'/>
<pointer-type-def type-id='dd25517c' id='dbd2fd95'/>
<pointer-type-def type-id='7238b48b' id='22d22e18'/>
<pointer-type-def type-id='5a15df9e' id='9cb141e0'/>
<pointer-type-def type-id='66880cd9' id='af5827ed'/>
<pointer-type-def type-id='cffd4152' id='5e45da44'/>
<pointer-type-def type-id='dc1f1ea9' id='0ee79f65'/>
<pointer-type-def type-id='25def077' id='7bee321b'/>
<pointer-type-def type-id='9f555c89' id='df3b36ed'/>
<pointer-type-def type-id='31e3379d' id='654b2679'/>
<pointer-type-def type-id='cce88c83' id='3f160d47'/>
<qualified-type-def type-id='22d22e18' const='yes' id='74a5ce2b'/>
<pointer-type-def type-id='74a5ce2b' id='a2034b93'/>
<pointer-type-def type-id='343e1dfb' id='0c48a8f0'/>
<pointer-type-def type-id='21d64578' id='b4301e7d'/>
<pointer-type-def type-id='e9dc1655' id='c0223b39'/>
<pointer-type-def type-id='f072b5cb' id='47f08977'/>
<pointer-type-def type-id='161e1cdf' id='4a3092cb'/>
<pointer-type-def type-id='237e20eb' id='d1fd4930'/>
<pointer-type-def type-id='9a54391d' id='fd4df001'/>
<pointer-type-def type-id='e51c32df' id='52f50e73'/>
<pointer-type-def type-id='23ba666f' id='d68a7ac3'/>
<pointer-type-def type-id='cc58c10f' id='ed47605c'/>
<pointer-type-def type-id='c155950d' id='50c5dca9'/>
<pointer-type-def type-id='dd5584eb' id='0f57539f'/>
<pointer-type-def type-id='0fc2d19d' id='ba5ea1d8'/>
<pointer-type-def type-id='4aa2b2a6' id='659f9395'/>
<pointer-type-def type-id='8da26e85' id='255872e9'/>
<pointer-type-def type-id='ddcbb6e6' id='e8dd1e0f'/>
<pointer-type-def type-id='781385e7' id='852c55cb'/>
<pointer-type-def type-id='86f072a3' id='41c9f224'/>
<pointer-type-def type-id='1f83900b' id='161c2cdf'/>
<pointer-type-def type-id='835494bc' id='621b004e'/>
<pointer-type-def type-id='4bb9df2c' id='7f7c0e3f'/>
<pointer-type-def type-id='e2d26482' id='27d09364'/>
<pointer-type-def type-id='b42cb18d' id='7f6e5a96'/>
<pointer-type-def type-id='ad1708c2' id='ec4a1ab9'/>
<pointer-type-def type-id='536f7b42' id='5e8f924c'/>
<pointer-type-def type-id='cdf64974' id='77754eee'/>
<pointer-type-def type-id='e175a80f' id='1b0ac093'/>
<pointer-type-def type-id='1d06d5b6' id='1e0c3340'/>
<pointer-type-def type-id='013adae1' id='f97938b5'/>
<pointer-type-def type-id='2b971a3f' id='1e89a03b'/>
<qualified-type-def type-id='ec4a1ab9' const='yes' id='9fc2b856'/>
<pointer-type-def type-id='9fc2b856' id='fb886b34'/>
<pointer-type-def type-id='ec4a1ab9' id='8ba7d569'/>
<pointer-type-def type-id='c2a87ed5' id='4b0f2659'/>
<pointer-type-def type-id='d8c09fa1' id='4987316d'/>
<pointer-type-def type-id='26483b09' id='37560bc5'/>
<pointer-type-def type-id='87585fb4' id='57d356be'/>
<pointer-type-def type-id='3ff5601b' id='4aafb922'/>
<pointer-type-def type-id='9da381c4' id='cb785ebf'/>
<pointer-type-def type-id='7f6f351f' id='ede5c707'/>
<pointer-type-def type-id='b59d7dce' id='78c01427'/>
<pointer-type-def type-id='d0b99997' id='352092fb'/>
<pointer-type-def type-id='9676e3cd' id='30b61d59'/>
<pointer-type-def type-id='60796de7' id='c92dc903'/>
<pointer-type-def type-id='25b803f4' id='fe5570e6'/>
<pointer-type-def type-id='6063da4b' id='f8e863b7'/>
<pointer-type-def type-id='02533611' id='57d12595'/>
<pointer-type-def type-id='08a5d3f9' id='e5c78a3d'/>
<pointer-type-def type-id='a2d71f5f' id='93e71a53'/>
<pointer-type-def type-id='29ab2ad0' id='e21569b2'/>
<pointer-type-def type-id='febcf0fd' id='5b6b50c9'/>
<pointer-type-def type-id='ee2d7dd1' id='01bd7a5d'/>
<pointer-type-def type-id='846218db' id='bfc55837'/>
<pointer-type-def type-id='920c6fbb' id='a971df77'/>
<pointer-type-def type-id='4cc56a55' id='25e86c11'/>
<pointer-type-def type-id='4d70453d' id='4a4bbdf1'/>
<pointer-type-def type-id='d46c4152' id='634c42b4'/>
<pointer-type-def type-id='64632961' id='98f27755'/>
<pointer-type-def type-id='12d58756' id='bd8cef78'/>
<pointer-type-def type-id='5e6e1149' id='17a00d0d'/>
<pointer-type-def type-id='0d8af97f' id='91f2d3fb'/>
<pointer-type-def type-id='33cbd33e' id='87ba8ed8'/>
<pointer-type-def type-id='f5b41b0b' id='d3595707'/>
<pointer-type-def type-id='5fb9e0c2' id='205c6df4'/>
<pointer-type-def type-id='cb5c9914' id='098a23e6'/>
<pointer-type-def type-id='04c3e709' id='84782e85'/>
<pointer-type-def type-id='aea221a8' id='6b8cbe72'/>
<pointer-type-def type-id='27c192b5' id='fc9cb589'/>
<pointer-type-def type-id='8ced75f8' id='b23fe3d2'/>
<pointer-type-def type-id='5a4d56b4' id='7cb4831e'/>
<pointer-type-def type-id='3b5c76ff' id='84dc2b93'/>
<pointer-type-def type-id='8ca01611' id='ba1f9d25'/>
<pointer-type-def type-id='18a42af3' id='82bed547'/>
<pointer-type-def type-id='dd7f758f' id='cb59d573'/>
<pointer-type-def type-id='fefefedb' id='a5ad0707'/>
<pointer-type-def type-id='8cdfabe0' id='1c0ae762'/>
<pointer-type-def type-id='1c46347d' id='9efdfab9'/>
<pointer-type-def type-id='24084cf9' id='21698c45'/>
<pointer-type-def type-id='16194bb0' id='cb290e4a'/>
<pointer-type-def type-id='822493bf' id='117f36cb'/>
<pointer-type-def type-id='353467c9' id='0a7f898d'/>
<pointer-type-def type-id='c6b53643' id='d6436aff'/>
<pointer-type-def type-id='ecd84266' id='a8cef330'/>
<pointer-type-def type-id='c0ab4825' id='e2125da1'/>
<pointer-type-def type-id='7532ce1b' id='e9dc9dbf'/>
<pointer-type-def type-id='7de11682' id='74ff4cdc'/>
<pointer-type-def type-id='ca8251e2' id='781dc134'/>
<pointer-type-def type-id='fce78c49' id='edae6975'/>
<pointer-type-def type-id='a16aa1ff' id='936f72cb'/>
<pointer-type-def type-id='f34601c1' id='84963f6d'/>
<pointer-type-def type-id='8d535420' id='1fbdb21a'/>
<pointer-type-def type-id='06b9ad74' id='0d8885ee'/>
<pointer-type-def type-id='159ab272' id='ebed9fec'/>
<pointer-type-def type-id='62307c7c' id='aee50f6e'/>
<pointer-type-def type-id='3c284d69' id='b1e08875'/>
<pointer-type-def type-id='fbf54476' id='bc2872b0'/>
<pointer-type-def type-id='7422a366' id='fc088b60'/>
<pointer-type-def type-id='bc750c92' id='5d1dd8bc'/>
<pointer-type-def type-id='ae2eaa42' id='0838a534'/>
<pointer-type-def type-id='7f5889c8' id='6c45b5d2'/>
<pointer-type-def type-id='fd2cf96c' id='21e5bffe'/>
<pointer-type-def type-id='1c3579b8' id='721dec3a'/>
<pointer-type-def type-id='5604677c' id='8cbe6e36'/>
<pointer-type-def type-id='71ad74ce' id='11c41fb8'/>
<pointer-type-def type-id='1b4f1fe4' id='a7ff75ae'/>
<pointer-type-def type-id='67c6145c' id='42f28156'/>
<pointer-type-def type-id='c70478a5' id='acc00501'/>
<pointer-type-def type-id='3216459f' id='049ff90b'/>
<pointer-type-def type-id='e9fe15b8' id='1618cd3a'/>
<pointer-type-def type-id='e5ea220d' id='fbc89ee1'/>
<pointer-type-def type-id='2483ae62' id='570820d4'/>
<pointer-type-def type-id='db9c024b' id='b8f2d8a7'/>
<pointer-type-def type-id='3d25ba5e' id='900ab648'/>
<pointer-type-def type-id='e95ccd49' id='f87d9afd'/>
<pointer-type-def type-id='73746e98' id='18e2df3a'/>
<pointer-type-def type-id='c2182278' id='710fd11a'/>
<pointer-type-def type-id='939f3735' id='ea47f9d1'/>
<pointer-type-def type-id='25b5dd60' id='524df182'/>
<pointer-type-def type-id='65d21f86' id='de108d60'/>
<pointer-type-def type-id='81b85a3a' id='041755f4'/>
<pointer-type-def type-id='5ad0e9cc' id='fe7b2d2e'/>
<pointer-type-def type-id='4ad52ad9' id='be89d2ed'/>
<pointer-type-def type-id='bfe9fbe7' id='0470a64b'/>
<pointer-type-def type-id='0b7f2b36' id='0de32c28'/>
<pointer-type-def type-id='a0f7c9de' id='cb10f700'/>
<pointer-type-def type-id='8103138f' id='b3954523'/>
<pointer-type-def type-id='6e110510' id='6597bc22'/>
<pointer-type-def type-id='061e3715' id='f165c0b9'/>
<pointer-type-def type-id='3769f229' id='42525be5'/>
<pointer-type-def type-id='34af7a90' id='d1897b42'/>
<pointer-type-def type-id='26dc8808' id='878d30da'/>
<pointer-type-def type-id='dde12d6d' id='2e46a731'/>
<pointer-type-def type-id='1bac0b06' id='622503d8'/>
<pointer-type-def type-id='f3aed5d5' id='589f2b81'/>
<pointer-type-def type-id='6b2324e6' id='c8567c80'/>
<pointer-type-def type-id='5ab1ed8e' id='33a7c0e0'/>
<pointer-type-def type-id='59841023' id='45a02e4f'/>
<pointer-type-def type-id='542eb826' id='f8fd7830'/>
<pointer-type-def type-id='002eae5d' id='19e78239'/>
<pointer-type-def type-id='1a16c16b' id='d0eb29ef'/>
<pointer-type-def type-id='5d07b3ba' id='4e2685b4'/>
<pointer-type-def type-id='9e17992e' id='c3dc22b8'/>
<pointer-type-def type-id='3b19a093' id='966f8d37'/>
<pointer-type-def type-id='8d0854b9' id='24bad9c5'/>
<pointer-type-def type-id='2c9e7331' id='771c5d2d'/>
<pointer-type-def type-id='9b6e5d64' id='81a8b61e'/>
<pointer-type-def type-id='382b0246' id='d2771d70'/>
<pointer-type-def type-id='370fe0a0' id='ca22ef6a'/>
<pointer-type-def type-id='110a67b5' id='5910a219'/>
<pointer-type-def type-id='920ce9f1' id='64020f1d'/>
<pointer-type-def type-id='08e18cbd' id='33a01361'/>
<pointer-type-def type-id='7c00f573' id='32bdf83f'/>
<pointer-type-def type-id='111cac31' id='35adda55'/>
<pointer-type-def type-id='be4a4aff' id='2e1385cb'/>
<pointer-type-def type-id='7f2d7e6a' id='dfca1a44'/>
<pointer-type-def type-id='c1c2d50b' id='95c96bb7'/>
<pointer-type-def type-id='7bb75703' id='5d0918ff'/>
<pointer-type-def type-id='28dc72a8' id='3918fea2'/>
<pointer-type-def type-id='4328232d' id='608532f1'/>
<pointer-type-def type-id='585ea4e8' id='2220c122'/>
<pointer-type-def type-id='1584232b' id='3da4b7cf'/>
<pointer-type-def type-id='8d25c2dc' id='26456aa6'/>
<pointer-type-def type-id='82f56e34' id='9818aece'/>
<pointer-type-def type-id='a4639f6e' id='3ffa79f8'/>
<pointer-type-def type-id='68150ecc' id='1e81ace6'/>
<pointer-type-def type-id='504b942d' id='38cf7101'/>
<pointer-type-def type-id='f2c1dcb0' id='f01c7072'/>
<pointer-type-def type-id='3ac9cbca' id='e92190dc'/>
<pointer-type-def type-id='d95d0363' id='4a2a65b7'/>
<pointer-type-def type-id='940dd55b' id='1f7e799f'/>
<pointer-type-def type-id='1983530f' id='ddb32aa3'/>
<pointer-type-def type-id='476b25b7' id='11e09e9b'/>
<pointer-type-def type-id='aff1ef8c' id='ef999b66'/>
<pointer-type-def type-id='a213b4c1' id='33beb5fd'/>
<pointer-type-def type-id='5fae2ad1' id='f36f18b5'/>
<pointer-type-def type-id='7b5ced03' id='f1eb0faf'/>
<pointer-type-def type-id='4e4e4341' id='512b521d'/>
<pointer-type-def type-id='8f81e833' id='a781db4f'/>
<pointer-type-def type-id='c5c76c9c' id='b7f9d8e6'/>
<pointer-type-def type-id='08011476' id='c7d43638'/>
<pointer-type-def type-id='2922fb19' id='1ed1e4cd'/>
<pointer-type-def type-id='c039af2e' id='debb4ee8'/>
<pointer-type-def type-id='d3554da0' id='58c2ecf2'/>
<pointer-type-def type-id='48b5725f' id='eaa32e2f'/>
<pointer-type-def type-id='51820a75' id='aacb9239'/>
<pointer-type-def type-id='fad0c31c' id='74886c3e'/>
<pointer-type-def type-id='0cfe6b97' id='0893a5cb'/>
<pointer-type-def type-id='8753b6f8' id='a38c22aa'/>
<pointer-type-def type-id='dcd13e64' id='72db84de'/>
<pointer-type-def type-id='e886ba17' id='4a1d95b3'/>
<pointer-type-def type-id='f519326c' id='08f55fee'/>
<pointer-type-def type-id='e1164cb3' id='f40a3837'/>
<pointer-type-def type-id='cd5d79f4' id='5ad9edb6'/>
<qualified-type-def type-id='eaa32e2f' const='yes' id='83be723c'/>
<pointer-type-def type-id='83be723c' id='7acd98a2'/>
<pointer-type-def type-id='eaa32e2f' id='63e171df'/>
<pointer-type-def type-id='95e593e3' id='54fd854f'/>
<class-decl name='_IO_codecvt' is-struct='yes' visibility='default' is-declaration-only='yes' id='a4036571'/>
<class-decl name='_IO_marker' is-struct='yes' visibility='default' is-declaration-only='yes' id='010ae0b9'/>
<class-decl name='_IO_wide_data' is-struct='yes' visibility='default' is-declaration-only='yes' id='79bd3751'/>
<class-decl name='_cl_command_queue' is-struct='yes' visibility='default' is-declaration-only='yes' id='d42c2e2b'/>
<class-decl name='_cl_context' is-struct='yes' visibility='default' is-declaration-only='yes' id='69ce525d'/>
<class-decl name='_cl_device_id' is-struct='yes' visibility='default' is-declaration-only='yes' id='21769944'/>
<class-decl name='_cl_event' is-struct='yes' visibility='default' is-declaration-only='yes' id='aafbd1ee'/>
<class-decl name='_cl_kernel' is-struct='yes' visibility='default' is-declaration-only='yes' id='e4aaf9ab'/>
<class-decl name='_cl_mem' is-struct='yes' visibility='default' is-declaration-only='yes' id='15abe9ef'/>
<class-decl name='_cl_platform_id' is-struct='yes' visibility='default' is-declaration-only='yes' id='1341394f'/>
<class-decl name='_cl_program' is-struct='yes' visibility='default' is-declaration-only='yes' id='62d5aad2'/>
<class-decl name='_cl_sampler' is-struct='yes' visibility='default' is-declaration-only='yes' id='78d17d4e'/>
<class-decl name='hd_buffer' is-struct='yes' visibility='default' is-declaration-only='yes' id='4d569104'/>
<class-decl name='hd_codelet' is-struct='yes' visibility='default' is-declaration-only='yes' id='c1242e08'/>
<class-decl name='hd_context' is-struct='yes' visibility='default' is-declaration-only='yes' id='3f98f0e5'/>
<class-decl name='hd_data' is-struct='yes' visibility='default' is-declaration-only='yes' id='d526908a'/>
<class-decl name='hd_device' is-struct='yes' visibility='default' is-declaration-only='yes' id='79c1094c'/>
<class-decl name='hd_event' is-struct='yes' visibility='default' is-declaration-only='yes' id='13167c76'/>
<class-decl name='hd_image' is-struct='yes' visibility='default' is-declaration-only='yes' id='6bcd7d2f'/>
<class-decl name='hd_kernel' is-struct='yes' visibility='default' is-declaration-only='yes' id='59d3a383'/>
<class-decl name='hd_matrix' is-struct='yes' visibility='default' is-declaration-only='yes' id='1216a657'/>
<class-decl name='hd_platform' is-struct='yes' visibility='default' is-declaration-only='yes' id='cd26b421'/>
<class-decl name='hd_program' is-struct='yes' visibility='default' is-declaration-only='yes' id='9b8f7f0a'/>
<class-decl name='hd_queue' is-struct='yes' visibility='default' is-declaration-only='yes' id='99f4800d'/>
<class-decl name='hd_runtime' is-struct='yes' visibility='default' is-declaration-only='yes' id='ffac5872'/>
<class-decl name='hd_sampler' is-struct='yes' visibility='default' is-declaration-only='yes' id='04f8d906'/>
<class-decl name='hd_solver' is-struct='yes' visibility='default' is-declaration-only='yes' id='9c4a0ed5'/>
<class-decl name='hd_staging' is-struct='yes' visibility='default' is-declaration-only='yes' id='eef19d07'/>
<class-decl name='hd_svm' is-struct='yes' visibility='default' is-declaration-only='yes' id='ff13183e'/>
<class-decl name='hd_task' is-struct='yes' visibility='default' is-declaration-only='yes' id='611af1b7'/>
<class-decl name='hd_vector' is-struct='yes' visibility='default' is-declaration-only='yes' id='229beb51'/>
<class-decl name='ompi_communicator_t' is-struct='yes' visibility='default' is-declaration-only='yes' id='7f6f351f'/>
<type-decl name='variadic parameter type' id='2c1145c5'/>
<type-decl name='void' id='48b5725f'/>
<var-decl name='heddle__hd_buffer_context' type-id='66d9991c' mangled-name='heddle__hd_buffer_context' visibility='default' elf-symbol-id='heddle__hd_buffer_context'/>
<var-decl name='heddle__hd_buffer_count' type-id='7cb4831e' mangled-name='heddle__hd_buffer_count' visibility='default' elf-symbol-id='heddle__hd_buffer_count'/>
<var-decl name='heddle__hd_buffer_from_flags' type-id='acf1256a' mangled-name='heddle__hd_buffer_from_flags' visibility='default' elf-symbol-id='heddle__hd_buffer_from_flags'/>
<var-decl name='heddle__hd_buffer_from_range' type-id='bcddec17' mangled-name='heddle__hd_buffer_from_range' visibility='default' elf-symbol-id='heddle__hd_buffer_from_range'/>
<var-decl name='heddle__hd_buffer_handle' type-id='e21569b2' mangled-name='heddle__hd_buffer_handle' visibility='default' elf-symbol-id='heddle__hd_buffer_handle'/>
<var-decl name='heddle__hd_buffer_new' type-id='a5503a04' mangled-name='heddle__hd_buffer_new' visibility='default' elf-symbol-id='heddle__hd_buffer_new'/>
<var-decl name='heddle__hd_buffer_new_checked' type-id='0284433e' mangled-name='heddle__hd_buffer_new_checked' visibility='default' elf-symbol-id='heddle__hd_buffer_new_checked'/>
<var-decl name='heddle__hd_buffer_read' type-id='d2771d70' mangled-name='heddle__hd_buffer_read' visibility='default' elf-symbol-id='heddle__hd_buffer_read'/>
<var-decl name='heddle__hd_buffer_read_checked' type-id='ca22ef6a' mangled-name='heddle__hd_buffer_read_checked' visibility='default' elf-symbol-id='heddle__hd_buffer_read_checked'/>
<var-decl name='heddle__hd_buffer_type' type-id='bd8cef78' mangled-name='heddle__hd_buffer_type' visibility='default' elf-symbol-id='heddle__hd_buffer_type'/>
<var-decl name='heddle__hd_buffer_wrap' type-id='9a9c85ae' mangled-name='heddle__hd_buffer_wrap' visibility='default' elf-symbol-id='heddle__hd_buffer_wrap'/>
<var-decl name='heddle__hd_buffer_write' type-id='d2771d70' mangled-name='heddle__hd_buffer_write' visibility='default' elf-symbol-id='heddle__hd_buffer_write'/>
<var-decl name='heddle__hd_buffer_write_checked' type-id='ca22ef6a' mangled-name='heddle__hd_buffer_write_checked' visibility='default' elf-symbol-id='heddle__hd_buffer_write_checked'/>
<var-decl name='heddle__hd_buffer_zero' type-id='81a8b61e' mangled-name='heddle__hd_buffer_zero' visibility='default' elf-symbol-id='heddle__hd_buffer_zero'/>
<var-decl name='heddle__hd_codelet_name' type-id='b13a15d7' mangled-name='heddle__hd_codelet_name' visibility='default' elf-symbol-id='heddle__hd_codelet_name'/>
<var-decl name='heddle__hd_codelet_new' type-id='19d82cc0' mangled-name='heddle__hd_codelet_new' visibility='default' elf-symbol-id='heddle__hd_codelet_new'/>
<var-decl name='heddle__hd_codelet_set_device_function' type-id='6597bc22' mangled-name='heddle__hd_codelet_set_device_function' visibility='default' elf-symbol-id='heddle__hd_codelet_set_device_function'/>
<var-decl name='heddle__hd_codelet_set_function' type-id='42525be5' mangled-name='heddle__hd_codelet_set_function' visibility='default' elf-symbol-id='heddle__hd_codelet_set_function'/>
<var-decl name='heddle__hd_codelet_set_kernel' type-id='b3954523' mangled-name='heddle__hd_codelet_set_kernel' visibility='default' elf-symbol-id='heddle__hd_codelet_set_kernel'/>
<var-decl name='heddle__hd_codelet_set_poll' type-id='f165c0b9' mangled-name='heddle__hd_codelet_set_poll' visibility='default' elf-symbol-id='heddle__hd_codelet_set_poll'/>
<var-decl name='heddle__hd_context_device' type-id='7bc2fbb6' mangled-name='heddle__hd_context_device' visibility='default' elf-symbol-id='heddle__hd_context_device'/>
<var-decl name='heddle__hd_context_device_count' type-id='84dc2b93' mangled-name='heddle__hd_context_device_count' visibility='default' elf-symbol-id='heddle__hd_context_device_count'/>
<var-decl name='heddle__hd_context_handle' type-id='30b61d59' mangled-name='heddle__hd_context_handle' visibility='default' elf-symbol-id='heddle__hd_context_handle'/>
<var-decl name='heddle__hd_context_new' type-id='e04cc6bd' mangled-name='heddle__hd_context_new' visibility='default' elf-symbol-id='heddle__hd_context_new'/>
<var-decl name='heddle__hd_context_queue' type-id='c0223b39' mangled-name='heddle__hd_context_queue' visibility='default' elf-symbol-id='heddle__hd_context_queue'/>
<var-decl name='heddle__hd_context_wrap' type-id='257a85bd' mangled-name='heddle__hd_context_wrap' visibility='default' elf-symbol-id='heddle__hd_context_wrap'/>
<var-decl name='heddle__hd_data_acquire' type-id='84782e85' mangled-name='heddle__hd_data_acquire' visibility='default' elf-symbol-id='heddle__hd_data_acquire'/>
<var-decl name='heddle__hd_data_block' type-id='4d2de569' mangled-name='heddle__hd_data_block' visibility='default' elf-symbol-id='heddle__hd_data_block'/>
<var-decl name='heddle__hd_data_csr' type-id='edab7bb0' mangled-name='heddle__hd_data_csr' visibility='default' elf-symbol-id='heddle__hd_data_csr'/>
<var-decl name='heddle__hd_data_custom' type-id='dc63f0ca' mangled-name='heddle__hd_data_custom' visibility='default' elf-symbol-id='heddle__hd_data_custom'/>
<var-decl name='heddle__hd_data_invalidate' type-id='878d30da' mangled-name='heddle__hd_data_invalidate' visibility='default' elf-symbol-id='heddle__hd_data_invalidate'/>
<var-decl name='heddle__hd_data_like' type-id='82c29e2f' mangled-name='heddle__hd_data_like' visibility='default' elf-symbol-id='heddle__hd_data_like'/>
<var-decl name='heddle__hd_data_matrix' type-id='01a299e1' mangled-name='heddle__hd_data_matrix' visibility='default' elf-symbol-id='heddle__hd_data_matrix'/>
<var-decl name='heddle__hd_data_part' type-id='39c50a1d' mangled-name='heddle__hd_data_part' visibility='default' elf-symbol-id='heddle__hd_data_part'/>
<var-decl name='heddle__hd_data_partition' type-id='ebed9fec' mangled-name='heddle__hd_data_partition' visibility='default' elf-symbol-id='heddle__hd_data_partition'/>
<var-decl name='heddle__hd_data_prefetch' type-id='c8567c80' mangled-name='heddle__hd_data_prefetch' visibility='default' elf-symbol-id='heddle__hd_data_prefetch'/>
<var-decl name='heddle__hd_data_set_name' type-id='2e46a731' mangled-name='heddle__hd_data_set_name' visibility='default' elf-symbol-id='heddle__hd_data_set_name'/>
<var-decl name='heddle__hd_data_set_pinned' type-id='878d30da' mangled-name='heddle__hd_data_set_pinned' visibility='default' elf-symbol-id='heddle__hd_data_set_pinned'/>
<var-decl name='heddle__hd_data_set_reduction' type-id='622503d8' mangled-name='heddle__hd_data_set_reduction' visibility='default' elf-symbol-id='heddle__hd_data_set_reduction'/>
<var-decl name='heddle__hd_data_shape' type-id='205c6df4' mangled-name='heddle__hd_data_shape' visibility='default' elf-symbol-id='heddle__hd_data_shape'/>
<var-decl name='heddle__hd_data_token' type-id='0ebb28b7' mangled-name='heddle__hd_data_token' visibility='default' elf-symbol-id='heddle__hd_data_token'/>
<var-decl name='heddle__hd_data_unpartition' type-id='878d30da' mangled-name='heddle__hd_data_unpartition' visibility='default' elf-symbol-id='heddle__hd_data_unpartition'/>
<var-decl name='heddle__hd_data_variable' type-id='5b4af863' mangled-name='heddle__hd_data_variable' visibility='default' elf-symbol-id='heddle__hd_data_variable'/>
<var-decl name='heddle__hd_data_vector' type-id='8f0ed2d9' mangled-name='heddle__hd_data_vector' visibility='default' elf-symbol-id='heddle__hd_data_vector'/>
<var-decl name='heddle__hd_data_yield' type-id='acc00501' mangled-name='heddle__hd_data_yield' visibility='default' elf-symbol-id='heddle__hd_data_yield'/>
<var-decl name='heddle__hd_device_c_version' type-id='a7ff75ae' mangled-name='heddle__hd_device_c_version' visibility='default' elf-symbol-id='heddle__hd_device_c_version'/>
<var-decl name='heddle__hd_device_describe' type-id='43d28401' mangled-name='heddle__hd_device_describe' visibility='default' elf-symbol-id='heddle__hd_device_describe'/>
<var-decl name='heddle__hd_device_filter' type-id='a8cef330' mangled-name='heddle__hd_device_filter' visibility='default' elf-symbol-id='heddle__hd_device_filter'/>
<var-decl name='heddle__hd_device_find' type-id='b6a5c513' mangled-name='heddle__hd_device_find' visibility='default' elf-symbol-id='heddle__hd_device_find'/>
<var-decl name='heddle__hd_device_handle' type-id='c92dc903' mangled-name='heddle__hd_device_handle' visibility='default' elf-symbol-id='heddle__hd_device_handle'/>
<var-decl name='heddle__hd_device_has_extension' type-id='9e833783' mangled-name='heddle__hd_device_has_extension' visibility='default' elf-symbol-id='heddle__hd_device_has_extension'/>
<var-decl name='heddle__hd_device_kind' type-id='d61ed70f' mangled-name='heddle__hd_device_kind' visibility='default' elf-symbol-id='heddle__hd_device_kind'/>
<var-decl name='heddle__hd_device_name' type-id='d61ed70f' mangled-name='heddle__hd_device_name' visibility='default' elf-symbol-id='heddle__hd_device_name'/>
<var-decl name='heddle__hd_device_number' type-id='721dec3a' mangled-name='heddle__hd_device_number' visibility='default' elf-symbol-id='heddle__hd_device_number'/>
<var-decl name='heddle__hd_device_numbers' type-id='a4742926' mangled-name='heddle__hd_device_numbers' visibility='default' elf-symbol-id='heddle__hd_device_numbers'/>
<var-decl name='heddle__hd_device_parent' type-id='61cebf6b' mangled-name='heddle__hd_device_parent' visibility='default' elf-symbol-id='heddle__hd_device_parent'/>
<var-decl name='heddle__hd_device_platform' type-id='e02d50b0' mangled-name='heddle__hd_device_platform' visibility='default' elf-symbol-id='heddle__hd_device_platform'/>
<var-decl name='heddle__hd_device_property' type-id='fe5570e6' mangled-name='heddle__hd_device_property' visibility='default' elf-symbol-id='heddle__hd_device_property'/>
<var-decl name='heddle__hd_device_property_name' type-id='8f576f9b' mangled-name='heddle__hd_device_property_name' visibility='default' elf-symbol-id='heddle__hd_device_property_name'/>
<var-decl name='heddle__hd_device_select' type-id='e2125da1' mangled-name='heddle__hd_device_select' visibility='default' elf-symbol-id='heddle__hd_device_select'/>
<var-decl name='heddle__hd_device_split' type-id='aee50f6e' mangled-name='heddle__hd_device_split' visibility='default' elf-symbol-id='heddle__hd_device_split'/>
<var-decl name='heddle__hd_device_text' type-id='43d28401' mangled-name='heddle__hd_device_text' visibility='default' elf-symbol-id='heddle__hd_device_text'/>
<var-decl name='heddle__hd_device_version' type-id='a7ff75ae' mangled-name='heddle__hd_device_version' visibility='default' elf-symbol-id='heddle__hd_device_version'/>
<var-decl name='heddle__hd_device_wrap' type-id='1b974b23' mangled-name='heddle__hd_device_wrap' visibility='default' elf-symbol-id='heddle__hd_device_wrap'/>
<var-decl name='heddle__hd_error_check' type-id='4566d9a7' mangled-name='heddle__hd_error_check' visibility='default' elf-symbol-id='heddle__hd_error_check'/>
<var-decl name='heddle__hd_error_clear' type-id='049ff90b' mangled-name='heddle__hd_error_clear' visibility='default' elf-symbol-id='heddle__hd_error_clear'/>
<var-decl name='heddle__hd_error_name' type-id='36b5e028' mangled-name='heddle__hd_error_name' visibility='default' elf-symbol-id='heddle__hd_error_name'/>
<var-decl name='heddle__hd_event_end' type-id='45a02e4f' mangled-name='heddle__hd_event_end' visibility='default' elf-symbol-id='heddle__hd_event_end'/>
<var-decl name='heddle__hd_event_handle' type-id='f8e863b7' mangled-name='heddle__hd_event_handle' visibility='default' elf-symbol-id='heddle__hd_event_handle'/>
<var-decl name='heddle__hd_event_new' type-id='d543beb2' mangled-name='heddle__hd_event_new' visibility='default' elf-symbol-id='heddle__hd_event_new'/>
<var-decl name='heddle__hd_event_notify' type-id='f8fd7830' mangled-name='heddle__hd_event_notify' visibility='default' elf-symbol-id='heddle__hd_event_notify'/>
<var-decl name='heddle__hd_event_seconds' type-id='bbac15c3' mangled-name='heddle__hd_event_seconds' visibility='default' elf-symbol-id='heddle__hd_event_seconds'/>
<var-decl name='heddle__hd_event_status' type-id='e5c78a3d' mangled-name='heddle__hd_event_status' visibility='default' elf-symbol-id='heddle__hd_event_status'/>
<var-decl name='heddle__hd_event_time' type-id='8cbe6e36' mangled-name='heddle__hd_event_time' visibility='default' elf-symbol-id='heddle__hd_event_time'/>
<var-decl name='heddle__hd_event_wait' type-id='33a7c0e0' mangled-name='heddle__hd_event_wait' visibility='default' elf-symbol-id='heddle__hd_event_wait'/>
<var-decl name='heddle__hd_event_wrap' type-id='ff310e1f' mangled-name='heddle__hd_event_wrap' visibility='default' elf-symbol-id='heddle__hd_event_wrap'/>
<var-decl name='heddle__hd_fail' type-id='ddb32aa3' mangled-name='heddle__hd_fail' visibility='default' elf-symbol-id='heddle__hd_fail'/>
<var-decl name='heddle__hd_host_check' type-id='fbc89ee1' mangled-name='heddle__hd_host_check' visibility='default' elf-symbol-id='heddle__hd_host_check'/>
<var-decl name='heddle__hd_image_extent' type-id='82bed547' mangled-name='heddle__hd_image_extent' visibility='default' elf-symbol-id='heddle__hd_image_extent'/>
<var-decl name='heddle__hd_image_format' type-id='57d12595' mangled-name='heddle__hd_image_format' visibility='default' elf-symbol-id='heddle__hd_image_format'/>
<var-decl name='heddle__hd_image_from_description' type-id='82210149' mangled-name='heddle__hd_image_from_description' visibility='default' elf-symbol-id='heddle__hd_image_from_description'/>
<var-decl name='heddle__hd_image_handle' type-id='5b6b50c9' mangled-name='heddle__hd_image_handle' visibility='default' elf-symbol-id='heddle__hd_image_handle'/>
<var-decl name='heddle__hd_image_new' type-id='b3b318f7' mangled-name='heddle__hd_image_new' visibility='default' elf-symbol-id='heddle__hd_image_new'/>
<var-decl name='heddle__hd_image_pixel_size' type-id='ba1f9d25' mangled-name='heddle__hd_image_pixel_size' visibility='default' elf-symbol-id='heddle__hd_image_pixel_size'/>
<var-decl name='heddle__hd_image_read' type-id='5910a219' mangled-name='heddle__hd_image_read' visibility='default' elf-symbol-id='heddle__hd_image_read'/>
<var-decl name='heddle__hd_image_wrap' type-id='01d826c5' mangled-name='heddle__hd_image_wrap' visibility='default' elf-symbol-id='heddle__hd_image_wrap'/>
<var-decl name='heddle__hd_image_write' type-id='5910a219' mangled-name='heddle__hd_image_write' visibility='default' elf-symbol-id='heddle__hd_image_write'/>
<var-decl name='heddle__hd_inside_task' type-id='32246342' mangled-name='heddle__hd_inside_task' visibility='default' elf-symbol-id='heddle__hd_inside_task'/>
<var-decl name='heddle__hd_kernel_group_info' type-id='11c41fb8' mangled-name='heddle__hd_kernel_group_info' visibility='default' elf-symbol-id='heddle__hd_kernel_group_info'/>
<var-decl name='heddle__hd_kernel_handle' type-id='93e71a53' mangled-name='heddle__hd_kernel_handle' visibility='default' elf-symbol-id='heddle__hd_kernel_handle'/>
<var-decl name='heddle__hd_kernel_name' type-id='398f9a4e' mangled-name='heddle__hd_kernel_name' visibility='default' elf-symbol-id='heddle__hd_kernel_name'/>
<var-decl name='heddle__hd_kernel_new' type-id='47e1d527' mangled-name='heddle__hd_kernel_new' visibility='default' elf-symbol-id='heddle__hd_kernel_new'/>
<var-decl name='heddle__hd_kernel_parameter' type-id='cdbb5684' mangled-name='heddle__hd_kernel_parameter' visibility='default' elf-symbol-id='heddle__hd_kernel_parameter'/>
<var-decl name='heddle__hd_kernel_parameter_count' type-id='cb59d573' mangled-name='heddle__hd_kernel_parameter_count' visibility='default' elf-symbol-id='heddle__hd_kernel_parameter_count'/>
<var-decl name='heddle__hd_kernel_parameter_index' type-id='e9dc9dbf' mangled-name='heddle__hd_kernel_parameter_index' visibility='default' elf-symbol-id='heddle__hd_kernel_parameter_index'/>
<var-decl name='heddle__hd_kernel_program' type-id='9cb141e0' mangled-name='heddle__hd_kernel_program' visibility='default' elf-symbol-id='heddle__hd_kernel_program'/>
<var-decl name='heddle__hd_kernel_required_group' type-id='3241eac6' mangled-name='heddle__hd_kernel_required_group' visibility='default' elf-symbol-id='heddle__hd_kernel_required_group'/>
<var-decl name='heddle__hd_kernel_set_arg' type-id='4e2685b4' mangled-name='heddle__hd_kernel_set_arg' visibility='default' elf-symbol-id='heddle__hd_kernel_set_arg'/>
<var-decl name='heddle__hd_kernel_sub_group_count' type-id='b1e08875' mangled-name='heddle__hd_kernel_sub_group_count' visibility='default' elf-symbol-id='heddle__hd_kernel_sub_group_count'/>
<var-decl name='heddle__hd_kernel_sub_group_size' type-id='b1e08875' mangled-name='heddle__hd_kernel_sub_group_size' visibility='default' elf-symbol-id='heddle__hd_kernel_sub_group_size'/>
<var-decl name='heddle__hd_kernel_suggest' type-id='19e78239' mangled-name='heddle__hd_kernel_suggest' visibility='default' elf-symbol-id='heddle__hd_kernel_suggest'/>
<var-decl name='heddle__hd_kernel_unset' type-id='d0eb29ef' mangled-name='heddle__hd_kernel_unset' visibility='default' elf-symbol-id='heddle__hd_kernel_unset'/>
<var-decl name='heddle__hd_kernel_wrap' type-id='783fdcc7' mangled-name='heddle__hd_kernel_wrap' visibility='default' elf-symbol-id='heddle__hd_kernel_wrap'/>
<var-decl name='heddle__hd_last_build_log' type-id='e5f872ed' mangled-name='heddle__hd_last_build_log' visibility='default' elf-symbol-id='heddle__hd_last_build_log'/>
<var-decl name='heddle__hd_launch_array' type-id='64020f1d' mangled-name='heddle__hd_launch_array' visibility='default' elf-symbol-id='heddle__hd_launch_array'/>
<var-decl name='heddle__hd_launch_native_array' type-id='35adda55' mangled-name='heddle__hd_launch_native_array' visibility='default' elf-symbol-id='heddle__hd_launch_native_array'/>
<var-decl name='heddle__hd_library_version' type-id='e5f872ed' mangled-name='heddle__hd_library_version' visibility='default' elf-symbol-id='heddle__hd_library_version'/>
<var-decl name='heddle__hd_live_objects' type-id='b23fe3d2' mangled-name='heddle__hd_live_objects' visibility='default' elf-symbol-id='heddle__hd_live_objects'/>
<var-decl name='heddle__hd_memory_copy_array' type-id='32bdf83f' mangled-name='heddle__hd_memory_copy_array' visibility='default' elf-symbol-id='heddle__hd_memory_copy_array'/>
<var-decl name='heddle__hd_memory_fill_array' type-id='32bdf83f' mangled-name='heddle__hd_memory_fill_array' visibility='default' elf-symbol-id='heddle__hd_memory_fill_array'/>
<var-decl name='heddle__hd_memory_map_array' type-id='08f55fee' mangled-name='heddle__hd_memory_map_array' visibility='default' elf-symbol-id='heddle__hd_memory_map_array'/>
<var-decl name='heddle__hd_memory_migrate_array' type-id='33a01361' mangled-name='heddle__hd_memory_migrate_array' visibility='default' elf-symbol-id='heddle__hd_memory_migrate_array'/>
<var-decl name='heddle__hd_memory_unmap_array' type-id='2e1385cb' mangled-name='heddle__hd_memory_unmap_array' visibility='default' elf-symbol-id='heddle__hd_memory_unmap_array'/>
<var-decl name='heddle__hd_object_create' type-id='0893a5cb' mangled-name='heddle__hd_object_create' visibility='default' elf-symbol-id='heddle__hd_object_create'/>
<var-decl name='heddle__hd_open' type-id='86dee738' mangled-name='heddle__hd_open' visibility='default' elf-symbol-id='heddle__hd_open'/>
<var-decl name='heddle__hd_platform_at' type-id='62ed2207' mangled-name='heddle__hd_platform_at' visibility='default' elf-symbol-id='heddle__hd_platform_at'/>
<var-decl name='heddle__hd_platform_count' type-id='d6436aff' mangled-name='heddle__hd_platform_count' visibility='default' elf-symbol-id='heddle__hd_platform_count'/>
<var-decl name='heddle__hd_platform_device' type-id='51d5355f' mangled-name='heddle__hd_platform_device' visibility='default' elf-symbol-id='heddle__hd_platform_device'/>
<var-decl name='heddle__hd_platform_device_count' type-id='1fbdb21a' mangled-name='heddle__hd_platform_device_count' visibility='default' elf-symbol-id='heddle__hd_platform_device_count'/>
<var-decl name='heddle__hd_platform_handle' type-id='01bd7a5d' mangled-name='heddle__hd_platform_handle' visibility='default' elf-symbol-id='heddle__hd_platform_handle'/>
<var-decl name='heddle__hd_platform_is_heddle' type-id='1427cee3' mangled-name='heddle__hd_platform_is_heddle' visibility='default' elf-symbol-id='heddle__hd_platform_is_heddle'/>
<var-decl name='heddle__hd_platform_name' type-id='35ca67c0' mangled-name='heddle__hd_platform_name' visibility='default' elf-symbol-id='heddle__hd_platform_name'/>
<var-decl name='heddle__hd_platform_text' type-id='db20f126' mangled-name='heddle__hd_platform_text' visibility='default' elf-symbol-id='heddle__hd_platform_text'/>
<var-decl name='heddle__hd_platform_wrap' type-id='8c772423' mangled-name='heddle__hd_platform_wrap' visibility='default' elf-symbol-id='heddle__hd_platform_wrap'/>
<var-decl name='heddle__hd_program_binary' type-id='4a1d95b3' mangled-name='heddle__hd_program_binary' visibility='default' elf-symbol-id='heddle__hd_program_binary'/>
<var-decl name='heddle__hd_program_compile' type-id='0ee79f65' mangled-name='heddle__hd_program_compile' visibility='default' elf-symbol-id='heddle__hd_program_compile'/>
<var-decl name='heddle__hd_program_context' type-id='3785204c' mangled-name='heddle__hd_program_context' visibility='default' elf-symbol-id='heddle__hd_program_context'/>
<var-decl name='heddle__hd_program_from_binary' type-id='654b2679' mangled-name='heddle__hd_program_from_binary' visibility='default' elf-symbol-id='heddle__hd_program_from_binary'/>
<var-decl name='heddle__hd_program_from_built_ins' type-id='af5827ed' mangled-name='heddle__hd_program_from_built_ins' visibility='default' elf-symbol-id='heddle__hd_program_from_built_ins'/>
<var-decl name='heddle__hd_program_from_file' type-id='5e45da44' mangled-name='heddle__hd_program_from_file' visibility='default' elf-symbol-id='heddle__hd_program_from_file'/>
<var-decl name='heddle__hd_program_from_files' type-id='7bee321b' mangled-name='heddle__hd_program_from_files' visibility='default' elf-symbol-id='heddle__hd_program_from_files'/>
<var-decl name='heddle__hd_program_from_source' type-id='5e45da44' mangled-name='heddle__hd_program_from_source' visibility='default' elf-symbol-id='heddle__hd_program_from_source'/>
<var-decl name='heddle__hd_program_from_spirv' type-id='654b2679' mangled-name='heddle__hd_program_from_spirv' visibility='default' elf-symbol-id='heddle__hd_program_from_spirv'/>
<var-decl name='heddle__hd_program_handle' type-id='bfc55837' mangled-name='heddle__hd_program_handle' visibility='default' elf-symbol-id='heddle__hd_program_handle'/>
<var-decl name='heddle__hd_program_kernel_count' type-id='bc2872b0' mangled-name='heddle__hd_program_kernel_count' visibility='default' elf-symbol-id='heddle__hd_program_kernel_count'/>
<var-decl name='heddle__hd_program_kernel_name' type-id='035c65bb' mangled-name='heddle__hd_program_kernel_name' visibility='default' elf-symbol-id='heddle__hd_program_kernel_name'/>
<var-decl name='heddle__hd_program_link' type-id='df3b36ed' mangled-name='heddle__hd_program_link' visibility='default' elf-symbol-id='heddle__hd_program_link'/>
<var-decl name='heddle__hd_program_log' type-id='a5cfcfdd' mangled-name='heddle__hd_program_log' visibility='default' elf-symbol-id='heddle__hd_program_log'/>
<var-decl name='heddle__hd_program_was_cached' type-id='03d0b594' mangled-name='heddle__hd_program_was_cached' visibility='default' elf-symbol-id='heddle__hd_program_was_cached'/>
<var-decl name='heddle__hd_program_wrap' type-id='3f160d47' mangled-name='heddle__hd_program_wrap' visibility='default' elf-symbol-id='heddle__hd_program_wrap'/>
<var-decl name='heddle__hd_queue_barrier_array' type-id='32bdf83f' mangled-name='heddle__hd_queue_barrier_array' visibility='default' elf-symbol-id='heddle__hd_queue_barrier_array'/>
<var-decl name='heddle__hd_queue_context' type-id='4d550885' mangled-name='heddle__hd_queue_context' visibility='default' elf-symbol-id='heddle__hd_queue_context'/>
<var-decl name='heddle__hd_queue_device' type-id='cec27f90' mangled-name='heddle__hd_queue_device' visibility='default' elf-symbol-id='heddle__hd_queue_device'/>
<var-decl name='heddle__hd_queue_finish' type-id='771c5d2d' mangled-name='heddle__hd_queue_finish' visibility='default' elf-symbol-id='heddle__hd_queue_finish'/>
<var-decl name='heddle__hd_queue_flush' type-id='771c5d2d' mangled-name='heddle__hd_queue_flush' visibility='default' elf-symbol-id='heddle__hd_queue_flush'/>
<var-decl name='heddle__hd_queue_handle' type-id='352092fb' mangled-name='heddle__hd_queue_handle' visibility='default' elf-symbol-id='heddle__hd_queue_handle'/>
<var-decl name='heddle__hd_queue_marker_array' type-id='32bdf83f' mangled-name='heddle__hd_queue_marker_array' visibility='default' elf-symbol-id='heddle__hd_queue_marker_array'/>
<var-decl name='heddle__hd_queue_new' type-id='47f08977' mangled-name='heddle__hd_queue_new' visibility='default' elf-symbol-id='heddle__hd_queue_new'/>
<var-decl name='heddle__hd_queue_wrap' type-id='4a3092cb' mangled-name='heddle__hd_queue_wrap' visibility='default' elf-symbol-id='heddle__hd_queue_wrap'/>
<var-decl name='heddle__hd_release' type-id='b7f9d8e6' mangled-name='heddle__hd_release' visibility='default' elf-symbol-id='heddle__hd_release'/>
<var-decl name='heddle__hd_retain' type-id='5ad9edb6' mangled-name='heddle__hd_retain' visibility='default' elf-symbol-id='heddle__hd_retain'/>
<var-decl name='heddle__hd_runtime_context' type-id='1b12cc06' mangled-name='heddle__hd_runtime_context' visibility='default' elf-symbol-id='heddle__hd_runtime_context'/>
<var-decl name='heddle__hd_runtime_counter' type-id='21e5bffe' mangled-name='heddle__hd_runtime_counter' visibility='default' elf-symbol-id='heddle__hd_runtime_counter'/>
<var-decl name='heddle__hd_runtime_counter_name' type-id='8f576f9b' mangled-name='heddle__hd_runtime_counter_name' visibility='default' elf-symbol-id='heddle__hd_runtime_counter_name'/>
<var-decl name='heddle__hd_runtime_cpu_count' type-id='1c0ae762' mangled-name='heddle__hd_runtime_cpu_count' visibility='default' elf-symbol-id='heddle__hd_runtime_cpu_count'/>
<var-decl name='heddle__hd_runtime_device' type-id='ed5d1f9b' mangled-name='heddle__hd_runtime_device' visibility='default' elf-symbol-id='heddle__hd_runtime_device'/>
<var-decl name='heddle__hd_runtime_from_policy' type-id='52f50e73' mangled-name='heddle__hd_runtime_from_policy' visibility='default' elf-symbol-id='heddle__hd_runtime_from_policy'/>
<var-decl name='heddle__hd_runtime_new' type-id='fd4df001' mangled-name='heddle__hd_runtime_new' visibility='default' elf-symbol-id='heddle__hd_runtime_new'/>
<var-decl name='heddle__hd_runtime_pause' type-id='f36f18b5' mangled-name='heddle__hd_runtime_pause' visibility='default' elf-symbol-id='heddle__hd_runtime_pause'/>
<var-decl name='heddle__hd_runtime_resume' type-id='f36f18b5' mangled-name='heddle__hd_runtime_resume' visibility='default' elf-symbol-id='heddle__hd_runtime_resume'/>
<var-decl name='heddle__hd_runtime_worker_count' type-id='1c0ae762' mangled-name='heddle__hd_runtime_worker_count' visibility='default' elf-symbol-id='heddle__hd_runtime_worker_count'/>
<var-decl name='heddle__hd_sampler_handle' type-id='a971df77' mangled-name='heddle__hd_sampler_handle' visibility='default' elf-symbol-id='heddle__hd_sampler_handle'/>
<var-decl name='heddle__hd_sampler_new' type-id='50c5dca9' mangled-name='heddle__hd_sampler_new' visibility='default' elf-symbol-id='heddle__hd_sampler_new'/>
<var-decl name='heddle__hd_sampler_wrap' type-id='0f57539f' mangled-name='heddle__hd_sampler_wrap' visibility='default' elf-symbol-id='heddle__hd_sampler_wrap'/>
<var-decl name='heddle__hd_span_begin' type-id='0838a534' mangled-name='heddle__hd_span_begin' visibility='default' elf-symbol-id='heddle__hd_span_begin'/>
<var-decl name='heddle__hd_span_end' type-id='512b521d' mangled-name='heddle__hd_span_end' visibility='default' elf-symbol-id='heddle__hd_span_end'/>
<var-decl name='heddle__hd_staging_count' type-id='21698c45' mangled-name='heddle__hd_staging_count' visibility='default' elf-symbol-id='heddle__hd_staging_count'/>
<var-decl name='heddle__hd_staging_data' type-id='aacb9239' mangled-name='heddle__hd_staging_data' visibility='default' elf-symbol-id='heddle__hd_staging_data'/>
<var-decl name='heddle__hd_staging_new' type-id='852c55cb' mangled-name='heddle__hd_staging_new' visibility='default' elf-symbol-id='heddle__hd_staging_new'/>
<var-decl name='heddle__hd_staging_type' type-id='91f2d3fb' mangled-name='heddle__hd_staging_type' visibility='default' elf-symbol-id='heddle__hd_staging_type'/>
<var-decl name='heddle__hd_submit_array' type-id='d1897b42' mangled-name='heddle__hd_submit_array' visibility='default' elf-symbol-id='heddle__hd_submit_array'/>
<var-decl name='heddle__hd_submit_at' type-id='570820d4' mangled-name='heddle__hd_submit_at' visibility='default' elf-symbol-id='heddle__hd_submit_at'/>
<var-decl name='heddle__hd_svm_count' type-id='cb290e4a' mangled-name='heddle__hd_svm_count' visibility='default' elf-symbol-id='heddle__hd_svm_count'/>
<var-decl name='heddle__hd_svm_handle' type-id='74886c3e' mangled-name='heddle__hd_svm_handle' visibility='default' elf-symbol-id='heddle__hd_svm_handle'/>
<var-decl name='heddle__hd_svm_new' type-id='161c2cdf' mangled-name='heddle__hd_svm_new' visibility='default' elf-symbol-id='heddle__hd_svm_new'/>
<var-decl name='heddle__hd_svm_type' type-id='87ba8ed8' mangled-name='heddle__hd_svm_type' visibility='default' elf-symbol-id='heddle__hd_svm_type'/>
<var-decl name='heddle__hd_svm_wrap' type-id='621b004e' mangled-name='heddle__hd_svm_wrap' visibility='default' elf-symbol-id='heddle__hd_svm_wrap'/>
<var-decl name='heddle__hd_task_buffer' type-id='4a32d755' mangled-name='heddle__hd_task_buffer' visibility='default' elf-symbol-id='heddle__hd_task_buffer'/>
<var-decl name='heddle__hd_task_can_run' type-id='caf8d1f3' mangled-name='heddle__hd_task_can_run' visibility='default' elf-symbol-id='heddle__hd_task_can_run'/>
<var-decl name='heddle__hd_task_codelet' type-id='60c90745' mangled-name='heddle__hd_task_codelet' visibility='default' elf-symbol-id='heddle__hd_task_codelet'/>
<var-decl name='heddle__hd_task_copy_seconds' type-id='d358986e' mangled-name='heddle__hd_task_copy_seconds' visibility='default' elf-symbol-id='heddle__hd_task_copy_seconds'/>
<var-decl name='heddle__hd_task_count' type-id='117f36cb' mangled-name='heddle__hd_task_count' visibility='default' elf-symbol-id='heddle__hd_task_count'/>
<var-decl name='heddle__hd_task_csr' type-id='25e86c11' mangled-name='heddle__hd_task_csr' visibility='default' elf-symbol-id='heddle__hd_task_csr'/>
<var-decl name='heddle__hd_task_csr_buffers' type-id='de108d60' mangled-name='heddle__hd_task_csr_buffers' visibility='default' elf-symbol-id='heddle__hd_task_csr_buffers'/>
<var-decl name='heddle__hd_task_double' type-id='33c8e217' mangled-name='heddle__hd_task_double' visibility='default' elf-symbol-id='heddle__hd_task_double'/>
<var-decl name='heddle__hd_task_int' type-id='fc9cb589' mangled-name='heddle__hd_task_int' visibility='default' elf-symbol-id='heddle__hd_task_int'/>
<var-decl name='heddle__hd_task_pack' type-id='041755f4' mangled-name='heddle__hd_task_pack' visibility='default' elf-symbol-id='heddle__hd_task_pack'/>
<var-decl name='heddle__hd_task_packed_size' type-id='0d8885ee' mangled-name='heddle__hd_task_packed_size' visibility='default' elf-symbol-id='heddle__hd_task_packed_size'/>
<var-decl name='heddle__hd_task_pointer' type-id='a38c22aa' mangled-name='heddle__hd_task_pointer' visibility='default' elf-symbol-id='heddle__hd_task_pointer'/>
<var-decl name='heddle__hd_task_priority' type-id='57d356be' mangled-name='heddle__hd_task_priority' visibility='default' elf-symbol-id='heddle__hd_task_priority'/>
<var-decl name='heddle__hd_task_run_seconds' type-id='d358986e' mangled-name='heddle__hd_task_run_seconds' visibility='default' elf-symbol-id='heddle__hd_task_run_seconds'/>
<var-decl name='heddle__hd_task_state' type-id='54fd854f' mangled-name='heddle__hd_task_state' visibility='default' elf-symbol-id='heddle__hd_task_state'/>
<var-decl name='heddle__hd_task_unpack' type-id='fe7b2d2e' mangled-name='heddle__hd_task_unpack' visibility='default' elf-symbol-id='heddle__hd_task_unpack'/>
<var-decl name='heddle__hd_task_unsigned' type-id='0d8885ee' mangled-name='heddle__hd_task_unsigned' visibility='default' elf-symbol-id='heddle__hd_task_unsigned'/>
<var-decl name='heddle__hd_task_value' type-id='fe7b2d2e' mangled-name='heddle__hd_task_value' visibility='default' elf-symbol-id='heddle__hd_task_value'/>
<var-decl name='heddle__hd_task_view' type-id='098a23e6' mangled-name='heddle__hd_task_view' visibility='default' elf-symbol-id='heddle__hd_task_view'/>
<var-decl name='heddle__hd_task_worker' type-id='117f36cb' mangled-name='heddle__hd_task_worker' visibility='default' elf-symbol-id='heddle__hd_task_worker'/>
<var-decl name='heddle__hd_type_name' type-id='83f26149' mangled-name='heddle__hd_type_name' visibility='default' elf-symbol-id='heddle__hd_type_name'/>
<var-decl name='heddle__hd_type_size' type-id='fc088b60' mangled-name='heddle__hd_type_size' visibility='default' elf-symbol-id='heddle__hd_type_size'/>
<var-decl name='heddle__hd_wait' type-id='dfca1a44' mangled-name='heddle__hd_wait' visibility='default' elf-symbol-id='heddle__hd_wait'/>
<var-decl name='heddle__hd_wait_task' type-id='95c96bb7' mangled-name='heddle__hd_wait_task' visibility='default' elf-symbol-id='heddle__hd_wait_task'/>
<var-decl name='heddle_sparse__hd_matrix_apply' type-id='f87d9afd' mangled-name='heddle_sparse__hd_matrix_apply' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_apply'/>
<var-decl name='heddle_sparse__hd_matrix_apply_add' type-id='11e09e9b' mangled-name='heddle_sparse__hd_matrix_apply_add' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_apply_add'/>
<var-decl name='heddle_sparse__hd_matrix_apply_adjoint' type-id='f87d9afd' mangled-name='heddle_sparse__hd_matrix_apply_adjoint' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_apply_adjoint'/>
<var-decl name='heddle_sparse__hd_matrix_colour' type-id='936f72cb' mangled-name='heddle_sparse__hd_matrix_colour' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_colour'/>
<var-decl name='heddle_sparse__hd_matrix_cols' type-id='a5ad0707' mangled-name='heddle_sparse__hd_matrix_cols' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_cols'/>
<var-decl name='heddle_sparse__hd_matrix_context' type-id='a7dab071' mangled-name='heddle_sparse__hd_matrix_context' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_context'/>
<var-decl name='heddle_sparse__hd_matrix_eigenpairs' type-id='edae6975' mangled-name='heddle_sparse__hd_matrix_eigenpairs' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_eigenpairs'/>
<var-decl name='heddle_sparse__hd_matrix_entries' type-id='a5ad0707' mangled-name='heddle_sparse__hd_matrix_entries' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_entries'/>
<var-decl name='heddle_sparse__hd_matrix_first_row' type-id='6b8cbe72' mangled-name='heddle_sparse__hd_matrix_first_row' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_first_row'/>
<var-decl name='heddle_sparse__hd_matrix_format' type-id='a552b9bf' mangled-name='heddle_sparse__hd_matrix_format' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_format'/>
<var-decl name='heddle_sparse__hd_matrix_from_adjoint' type-id='f01863f8' mangled-name='heddle_sparse__hd_matrix_from_adjoint' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_from_adjoint'/>
<var-decl name='heddle_sparse__hd_matrix_from_band' type-id='3972477e' mangled-name='heddle_sparse__hd_matrix_from_band' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_from_band'/>
<var-decl name='heddle_sparse__hd_matrix_from_block' type-id='82ecc5c8' mangled-name='heddle_sparse__hd_matrix_from_block' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_from_block'/>
<var-decl name='heddle_sparse__hd_matrix_from_bsr' type-id='963f12e6' mangled-name='heddle_sparse__hd_matrix_from_bsr' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_from_bsr'/>
<var-decl name='heddle_sparse__hd_matrix_from_conversion' type-id='fe5a1c10' mangled-name='heddle_sparse__hd_matrix_from_conversion' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_from_conversion'/>
<var-decl name='heddle_sparse__hd_matrix_from_csr' type-id='b9951fb4' mangled-name='heddle_sparse__hd_matrix_from_csr' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_from_csr'/>
<var-decl name='heddle_sparse__hd_matrix_from_dense' type-id='49cfc41f' mangled-name='heddle_sparse__hd_matrix_from_dense' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_from_dense'/>
<var-decl name='heddle_sparse__hd_matrix_from_dia' type-id='d47eca9f' mangled-name='heddle_sparse__hd_matrix_from_dia' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_from_dia'/>
<var-decl name='heddle_sparse__hd_matrix_from_diagonal' type-id='81e962ee' mangled-name='heddle_sparse__hd_matrix_from_diagonal' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_from_diagonal'/>
<var-decl name='heddle_sparse__hd_matrix_from_ell' type-id='d47eca9f' mangled-name='heddle_sparse__hd_matrix_from_ell' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_from_ell'/>
<var-decl name='heddle_sparse__hd_matrix_from_function' type-id='4c1a488d' mangled-name='heddle_sparse__hd_matrix_from_function' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_from_function'/>
<var-decl name='heddle_sparse__hd_matrix_from_product' type-id='746c75d7' mangled-name='heddle_sparse__hd_matrix_from_product' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_from_product'/>
<var-decl name='heddle_sparse__hd_matrix_from_scaling' type-id='62ed4191' mangled-name='heddle_sparse__hd_matrix_from_scaling' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_from_scaling'/>
<var-decl name='heddle_sparse__hd_matrix_from_selection' type-id='b3e74078' mangled-name='heddle_sparse__hd_matrix_from_selection' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_from_selection'/>
<var-decl name='heddle_sparse__hd_matrix_from_stencil' type-id='bb0403fc' mangled-name='heddle_sparse__hd_matrix_from_stencil' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_from_stencil'/>
<var-decl name='heddle_sparse__hd_matrix_from_sum' type-id='ee3fb793' mangled-name='heddle_sparse__hd_matrix_from_sum' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_from_sum'/>
<var-decl name='heddle_sparse__hd_matrix_from_transpose' type-id='f01863f8' mangled-name='heddle_sparse__hd_matrix_from_transpose' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_from_transpose'/>
<var-decl name='heddle_sparse__hd_matrix_from_triplets' type-id='004ac905' mangled-name='heddle_sparse__hd_matrix_from_triplets' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_from_triplets'/>
<var-decl name='heddle_sparse__hd_matrix_get_csr' type-id='ea47f9d1' mangled-name='heddle_sparse__hd_matrix_get_csr' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_get_csr'/>
<var-decl name='heddle_sparse__hd_matrix_get_dense' type-id='524df182' mangled-name='heddle_sparse__hd_matrix_get_dense' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_get_dense'/>
<var-decl name='heddle_sparse__hd_matrix_get_row_numbers' type-id='710fd11a' mangled-name='heddle_sparse__hd_matrix_get_row_numbers' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_get_row_numbers'/>
<var-decl name='heddle_sparse__hd_matrix_get_triplets' type-id='18e2df3a' mangled-name='heddle_sparse__hd_matrix_get_triplets' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_get_triplets'/>
<var-decl name='heddle_sparse__hd_matrix_global_rows' type-id='6b8cbe72' mangled-name='heddle_sparse__hd_matrix_global_rows' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_global_rows'/>
<var-decl name='heddle_sparse__hd_matrix_independent_set' type-id='781dc134' mangled-name='heddle_sparse__hd_matrix_independent_set' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_independent_set'/>
<var-decl name='heddle_sparse__hd_matrix_load' type-id='8bbde992' mangled-name='heddle_sparse__hd_matrix_load' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_load'/>
<var-decl name='heddle_sparse__hd_matrix_match' type-id='84963f6d' mangled-name='heddle_sparse__hd_matrix_match' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_match'/>
<var-decl name='heddle_sparse__hd_matrix_move' type-id='966f8d37' mangled-name='heddle_sparse__hd_matrix_move' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_move'/>
<var-decl name='heddle_sparse__hd_matrix_nonzeros' type-id='74ff4cdc' mangled-name='heddle_sparse__hd_matrix_nonzeros' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_nonzeros'/>
<var-decl name='heddle_sparse__hd_matrix_order' type-id='900ab648' mangled-name='heddle_sparse__hd_matrix_order' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_order'/>
<var-decl name='heddle_sparse__hd_matrix_read' type-id='24135efa' mangled-name='heddle_sparse__hd_matrix_read' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_read'/>
<var-decl name='heddle_sparse__hd_matrix_residual' type-id='02b80465' mangled-name='heddle_sparse__hd_matrix_residual' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_residual'/>
<var-decl name='heddle_sparse__hd_matrix_rows' type-id='a5ad0707' mangled-name='heddle_sparse__hd_matrix_rows' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_rows'/>
<var-decl name='heddle_sparse__hd_matrix_save' type-id='b8f2d8a7' mangled-name='heddle_sparse__hd_matrix_save' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_save'/>
<var-decl name='heddle_sparse__hd_matrix_set_format' type-id='c3dc22b8' mangled-name='heddle_sparse__hd_matrix_set_format' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_set_format'/>
<var-decl name='heddle_sparse__hd_matrix_set_values' type-id='24bad9c5' mangled-name='heddle_sparse__hd_matrix_set_values' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_set_values'/>
<var-decl name='heddle_sparse__hd_matrix_start_move' type-id='736ce4b4' mangled-name='heddle_sparse__hd_matrix_start_move' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_start_move'/>
<var-decl name='heddle_sparse__hd_matrix_traffic' type-id='6c45b5d2' mangled-name='heddle_sparse__hd_matrix_traffic' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_traffic'/>
<var-decl name='heddle_sparse__hd_matrix_type' type-id='17a00d0d' mangled-name='heddle_sparse__hd_matrix_type' visibility='default' elf-symbol-id='heddle_sparse__hd_matrix_type'/>
<var-decl name='heddle_sparse__hd_solver_check_settings' type-id='1618cd3a' mangled-name='heddle_sparse__hd_solver_check_settings' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_check_settings'/>
<var-decl name='heddle_sparse__hd_solver_history' type-id='c44cdb3b' mangled-name='heddle_sparse__hd_solver_history' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_history'/>
<var-decl name='heddle_sparse__hd_solver_iterations' type-id='9efdfab9' mangled-name='heddle_sparse__hd_solver_iterations' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_iterations'/>
<var-decl name='heddle_sparse__hd_solver_list_settings' type-id='42f28156' mangled-name='heddle_sparse__hd_solver_list_settings' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_list_settings'/>
<var-decl name='heddle_sparse__hd_solver_method' type-id='0ad4b470' mangled-name='heddle_sparse__hd_solver_method' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_method'/>
<var-decl name='heddle_sparse__hd_solver_new' type-id='255872e9' mangled-name='heddle_sparse__hd_solver_new' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_new'/>
<var-decl name='heddle_sparse__hd_solver_preconditioner' type-id='0ad4b470' mangled-name='heddle_sparse__hd_solver_preconditioner' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_preconditioner'/>
<var-decl name='heddle_sparse__hd_solver_prepare' type-id='5d0918ff' mangled-name='heddle_sparse__hd_solver_prepare' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_prepare'/>
<var-decl name='heddle_sparse__hd_solver_report' type-id='0ad4b470' mangled-name='heddle_sparse__hd_solver_report' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_report'/>
<var-decl name='heddle_sparse__hd_solver_residual' type-id='472eb2ae' mangled-name='heddle_sparse__hd_solver_residual' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_residual'/>
<var-decl name='heddle_sparse__hd_solver_set_deflation' type-id='9818aece' mangled-name='heddle_sparse__hd_solver_set_deflation' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_set_deflation'/>
<var-decl name='heddle_sparse__hd_solver_set_hierarchy' type-id='26456aa6' mangled-name='heddle_sparse__hd_solver_set_hierarchy' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_set_hierarchy'/>
<var-decl name='heddle_sparse__hd_solver_set_near_null_space' type-id='3ffa79f8' mangled-name='heddle_sparse__hd_solver_set_near_null_space' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_set_near_null_space'/>
<var-decl name='heddle_sparse__hd_solver_set_preconditioner' type-id='608532f1' mangled-name='heddle_sparse__hd_solver_set_preconditioner' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_set_preconditioner'/>
<var-decl name='heddle_sparse__hd_solver_set_progress' type-id='2220c122' mangled-name='heddle_sparse__hd_solver_set_progress' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_set_progress'/>
<var-decl name='heddle_sparse__hd_solver_set_rigid_motions' type-id='3da4b7cf' mangled-name='heddle_sparse__hd_solver_set_rigid_motions' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_set_rigid_motions'/>
<var-decl name='heddle_sparse__hd_solver_setup_seconds' type-id='472eb2ae' mangled-name='heddle_sparse__hd_solver_setup_seconds' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_setup_seconds'/>
<var-decl name='heddle_sparse__hd_solver_solve' type-id='3918fea2' mangled-name='heddle_sparse__hd_solver_solve' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_solve'/>
<var-decl name='heddle_sparse__hd_solver_solve_seconds' type-id='472eb2ae' mangled-name='heddle_sparse__hd_solver_solve_seconds' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_solve_seconds'/>
<var-decl name='heddle_sparse__hd_solver_tolerance' type-id='472eb2ae' mangled-name='heddle_sparse__hd_solver_tolerance' visibility='default' elf-symbol-id='heddle_sparse__hd_solver_tolerance'/>
<var-decl name='heddle_sparse__hd_vector_axpby' type-id='ef999b66' mangled-name='heddle_sparse__hd_vector_axpby' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_axpby'/>
<var-decl name='heddle_sparse__hd_vector_buffer' type-id='8316ac29' mangled-name='heddle_sparse__hd_vector_buffer' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_buffer'/>
<var-decl name='heddle_sparse__hd_vector_combine' type-id='98f27755' mangled-name='heddle_sparse__hd_vector_combine' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_combine'/>
<var-decl name='heddle_sparse__hd_vector_context' type-id='abef7f4b' mangled-name='heddle_sparse__hd_vector_context' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_context'/>
<var-decl name='heddle_sparse__hd_vector_copy' type-id='1e81ace6' mangled-name='heddle_sparse__hd_vector_copy' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_copy'/>
<var-decl name='heddle_sparse__hd_vector_copy_part' type-id='e92190dc' mangled-name='heddle_sparse__hd_vector_copy_part' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_copy_part'/>
<var-decl name='heddle_sparse__hd_vector_data' type-id='72db84de' mangled-name='heddle_sparse__hd_vector_data' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_data'/>
<var-decl name='heddle_sparse__hd_vector_dot' type-id='634c42b4' mangled-name='heddle_sparse__hd_vector_dot' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_dot'/>
<var-decl name='heddle_sparse__hd_vector_fill' type-id='f01c7072' mangled-name='heddle_sparse__hd_vector_fill' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_fill'/>
<var-decl name='heddle_sparse__hd_vector_from_diagonal' type-id='77754eee' mangled-name='heddle_sparse__hd_vector_from_diagonal' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_from_diagonal'/>
<var-decl name='heddle_sparse__hd_vector_from_parts' type-id='1b0ac093' mangled-name='heddle_sparse__hd_vector_from_parts' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_from_parts'/>
<var-decl name='heddle_sparse__hd_vector_from_selection' type-id='1e0c3340' mangled-name='heddle_sparse__hd_vector_from_selection' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_from_selection'/>
<var-decl name='heddle_sparse__hd_vector_from_whole' type-id='1b0ac093' mangled-name='heddle_sparse__hd_vector_from_whole' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_from_whole'/>
<var-decl name='heddle_sparse__hd_vector_length' type-id='0a7f898d' mangled-name='heddle_sparse__hd_vector_length' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_length'/>
<var-decl name='heddle_sparse__hd_vector_load' type-id='5e8f924c' mangled-name='heddle_sparse__hd_vector_load' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_load'/>
<var-decl name='heddle_sparse__hd_vector_move' type-id='38cf7101' mangled-name='heddle_sparse__hd_vector_move' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_move'/>
<var-decl name='heddle_sparse__hd_vector_multiply' type-id='0470a64b' mangled-name='heddle_sparse__hd_vector_multiply' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_multiply'/>
<var-decl name='heddle_sparse__hd_vector_new' type-id='1e89a03b' mangled-name='heddle_sparse__hd_vector_new' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_new'/>
<var-decl name='heddle_sparse__hd_vector_new_on' type-id='f97938b5' mangled-name='heddle_sparse__hd_vector_new_on' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_new_on'/>
<var-decl name='heddle_sparse__hd_vector_norm' type-id='8205de57' mangled-name='heddle_sparse__hd_vector_norm' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_norm'/>
<var-decl name='heddle_sparse__hd_vector_norm_1' type-id='8205de57' mangled-name='heddle_sparse__hd_vector_norm_1' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_norm_1'/>
<var-decl name='heddle_sparse__hd_vector_norm_max' type-id='7577e48b' mangled-name='heddle_sparse__hd_vector_norm_max' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_norm_max'/>
<var-decl name='heddle_sparse__hd_vector_read' type-id='cb10f700' mangled-name='heddle_sparse__hd_vector_read' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_read'/>
<var-decl name='heddle_sparse__hd_vector_read_part' type-id='0de32c28' mangled-name='heddle_sparse__hd_vector_read_part' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_read_part'/>
<var-decl name='heddle_sparse__hd_vector_save' type-id='be89d2ed' mangled-name='heddle_sparse__hd_vector_save' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_save'/>
<var-decl name='heddle_sparse__hd_vector_scale' type-id='f01c7072' mangled-name='heddle_sparse__hd_vector_scale' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_scale'/>
<var-decl name='heddle_sparse__hd_vector_start_move' type-id='fd9623aa' mangled-name='heddle_sparse__hd_vector_start_move' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_start_move'/>
<var-decl name='heddle_sparse__hd_vector_sum' type-id='4a4bbdf1' mangled-name='heddle_sparse__hd_vector_sum' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_sum'/>
<var-decl name='heddle_sparse__hd_vector_type' type-id='d3595707' mangled-name='heddle_sparse__hd_vector_type' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_type'/>
<var-decl name='heddle_sparse__hd_vector_write' type-id='1f7e799f' mangled-name='heddle_sparse__hd_vector_write' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_write'/>
<var-decl name='heddle_sparse__hd_vector_write_part' type-id='4a2a65b7' mangled-name='heddle_sparse__hd_vector_write_part' visibility='default' elf-symbol-id='heddle_sparse__hd_vector_write_part'/>
<var-decl name='heddle_mpi__hd_block_cyclic_owner' type-id='37560bc5' mangled-name='heddle_mpi__hd_block_cyclic_owner' visibility='default' elf-symbol-id='heddle_mpi__hd_block_cyclic_owner'/>
<var-decl name='heddle_mpi__hd_data_gather' type-id='589f2b81' mangled-name='heddle_mpi__hd_data_gather' visibility='default' elf-symbol-id='heddle_mpi__hd_data_gather'/>
<var-decl name='heddle_mpi__hd_data_migrate' type-id='589f2b81' mangled-name='heddle_mpi__hd_data_migrate' visibility='default' elf-symbol-id='heddle_mpi__hd_data_migrate'/>
<var-decl name='heddle_mpi__hd_data_owner' type-id='4b0f2659' mangled-name='heddle_mpi__hd_data_owner' visibility='default' elf-symbol-id='heddle_mpi__hd_data_owner'/>
<var-decl name='heddle_mpi__hd_data_scatter' type-id='878d30da' mangled-name='heddle_mpi__hd_data_scatter' visibility='default' elf-symbol-id='heddle_mpi__hd_data_scatter'/>
<var-decl name='heddle_mpi__hd_data_set_owner' type-id='589f2b81' mangled-name='heddle_mpi__hd_data_set_owner' visibility='default' elf-symbol-id='heddle_mpi__hd_data_set_owner'/>
<var-decl name='heddle_mpi__hd_matrix_from_csr_mpi' type-id='b44da4cf' mangled-name='heddle_mpi__hd_matrix_from_csr_mpi' visibility='default' elf-symbol-id='heddle_mpi__hd_matrix_from_csr_mpi'/>
<var-decl name='heddle_mpi__hd_matrix_load_mpi' type-id='768abab9' mangled-name='heddle_mpi__hd_matrix_load_mpi' visibility='default' elf-symbol-id='heddle_mpi__hd_matrix_load_mpi'/>
<var-decl name='heddle_mpi__hd_runtime_new_mpi' type-id='d68a7ac3' mangled-name='heddle_mpi__hd_runtime_new_mpi' visibility='default' elf-symbol-id='heddle_mpi__hd_runtime_new_mpi'/>
<var-decl name='heddle_mpi__hd_runtime_rank' type-id='4987316d' mangled-name='heddle_mpi__hd_runtime_rank' visibility='default' elf-symbol-id='heddle_mpi__hd_runtime_rank'/>
<var-decl name='heddle_mpi__hd_runtime_rank_count' type-id='4987316d' mangled-name='heddle_mpi__hd_runtime_rank_count' visibility='default' elf-symbol-id='heddle_mpi__hd_runtime_rank_count'/>
<var-decl name='type__hd_arg' type-id='e819b7e7' mangled-name='type__hd_arg' visibility='default' elf-symbol-id='type__hd_arg'/>
<var-decl name='type__hd_arg_kind' type-id='370f843a' mangled-name='type__hd_arg_kind' visibility='default' elf-symbol-id='type__hd_arg_kind'/>
<var-decl name='type__hd_class' type-id='d83498bf' mangled-name='type__hd_class' visibility='default' elf-symbol-id='type__hd_class'/>
<var-decl name='type__hd_csr_view' type-id='1b5004fd' mangled-name='type__hd_csr_view' visibility='default' elf-symbol-id='type__hd_csr_view'/>
<var-decl name='type__hd_data_class' type-id='f7822c0e' mangled-name='type__hd_data_class' visibility='default' elf-symbol-id='type__hd_data_class'/>
<var-decl name='type__hd_error' type-id='353cf211' mangled-name='type__hd_error' visibility='default' elf-symbol-id='type__hd_error'/>
<var-decl name='type__hd_header' type-id='d5d6e420' mangled-name='type__hd_header' visibility='default' elf-symbol-id='type__hd_header'/>
<var-decl name='type__hd_mode' type-id='281918d2' mangled-name='type__hd_mode' visibility='default' elf-symbol-id='type__hd_mode'/>
<var-decl name='type__hd_object_head' type-id='10f7bc25' mangled-name='type__hd_object_head' visibility='default' elf-symbol-id='type__hd_object_head'/>
<var-decl name='type__hd_parameter' type-id='61a944d0' mangled-name='type__hd_parameter' visibility='default' elf-symbol-id='type__hd_parameter'/>
<var-decl name='type__hd_parameter_kind' type-id='925642cb' mangled-name='type__hd_parameter_kind' visibility='default' elf-symbol-id='type__hd_parameter_kind'/>
<var-decl name='type__hd_pitch' type-id='d3581e71' mangled-name='type__hd_pitch' visibility='default' elf-symbol-id='type__hd_pitch'/>
<var-decl name='type__hd_policy' type-id='d6dfc33f' mangled-name='type__hd_policy' visibility='default' elf-symbol-id='type__hd_policy'/>
<var-decl name='type__hd_scalar' type-id='0fc2d19d' mangled-name='type__hd_scalar' visibility='default' elf-symbol-id='type__hd_scalar'/>
<var-decl name='type__hd_ticket' type-id='f22f5da5' mangled-name='type__hd_ticket' visibility='default' elf-symbol-id='type__hd_ticket'/>
<var-decl name='type__hd_traffic' type-id='f96c0b86' mangled-name='type__hd_traffic' visibility='default' elf-symbol-id='type__hd_traffic'/>
<var-decl name='type__hd_type' type-id='a620720d' mangled-name='type__hd_type' visibility='default' elf-symbol-id='type__hd_type'/>
<var-decl name='type__hd_view' type-id='19cb29b8' mangled-name='type__hd_view' visibility='default' elf-symbol-id='type__hd_view'/>
<var-decl name='constant__HD_ARG_DATA' type-id='ce369bff' mangled-name='constant__HD_ARG_DATA' visibility='default' elf-symbol-id='constant__HD_ARG_DATA'/>
<var-decl name='constant__HD_ARG_PRIORITY' type-id='05d3e61f' mangled-name='constant__HD_ARG_PRIORITY' visibility='default' elf-symbol-id='constant__HD_ARG_PRIORITY'/>
<var-decl name='constant__HD_ARG_RANGE' type-id='53bd332c' mangled-name='constant__HD_ARG_RANGE' visibility='default' elf-symbol-id='constant__HD_ARG_RANGE'/>
<var-decl name='constant__HD_ARG_SIGNED' type-id='481e5923' mangled-name='constant__HD_ARG_SIGNED' visibility='default' elf-symbol-id='constant__HD_ARG_SIGNED'/>
<var-decl name='constant__HD_ERR_ARGUMENT' type-id='6637c959' mangled-name='constant__HD_ERR_ARGUMENT' visibility='default' elf-symbol-id='constant__HD_ERR_ARGUMENT'/>
<var-decl name='constant__HD_ERR_BREAKDOWN' type-id='c669c3e5' mangled-name='constant__HD_ERR_BREAKDOWN' visibility='default' elf-symbol-id='constant__HD_ERR_BREAKDOWN'/>
<var-decl name='constant__HD_ERR_BUILD' type-id='de92df86' mangled-name='constant__HD_ERR_BUILD' visibility='default' elf-symbol-id='constant__HD_ERR_BUILD'/>
<var-decl name='constant__HD_ERR_DEADLOCK' type-id='309ce373' mangled-name='constant__HD_ERR_DEADLOCK' visibility='default' elf-symbol-id='constant__HD_ERR_DEADLOCK'/>
<var-decl name='constant__HD_ERR_FILE' type-id='bc89eeb8' mangled-name='constant__HD_ERR_FILE' visibility='default' elf-symbol-id='constant__HD_ERR_FILE'/>
<var-decl name='constant__HD_ERR_ITERATIONS' type-id='9b48f66a' mangled-name='constant__HD_ERR_ITERATIONS' visibility='default' elf-symbol-id='constant__HD_ERR_ITERATIONS'/>
<var-decl name='constant__HD_ERR_MEMORY' type-id='ae967559' mangled-name='constant__HD_ERR_MEMORY' visibility='default' elf-symbol-id='constant__HD_ERR_MEMORY'/>
<var-decl name='constant__HD_ERR_NOT_FINITE' type-id='83360df3' mangled-name='constant__HD_ERR_NOT_FINITE' visibility='default' elf-symbol-id='constant__HD_ERR_NOT_FINITE'/>
<var-decl name='constant__HD_ERR_NOT_FOUND' type-id='e738e420' mangled-name='constant__HD_ERR_NOT_FOUND' visibility='default' elf-symbol-id='constant__HD_ERR_NOT_FOUND'/>
<var-decl name='constant__HD_ERR_SETTING' type-id='8f3e40fa' mangled-name='constant__HD_ERR_SETTING' visibility='default' elf-symbol-id='constant__HD_ERR_SETTING'/>
<var-decl name='constant__HD_ERR_SHAPE' type-id='e180e61b' mangled-name='constant__HD_ERR_SHAPE' visibility='default' elf-symbol-id='constant__HD_ERR_SHAPE'/>
<var-decl name='constant__HD_ERR_SINGULAR' type-id='4438dc43' mangled-name='constant__HD_ERR_SINGULAR' visibility='default' elf-symbol-id='constant__HD_ERR_SINGULAR'/>
<var-decl name='constant__HD_ERR_SKIPPED' type-id='0be4199e' mangled-name='constant__HD_ERR_SKIPPED' visibility='default' elf-symbol-id='constant__HD_ERR_SKIPPED'/>
<var-decl name='constant__HD_ERR_STAGNATION' type-id='6679eef2' mangled-name='constant__HD_ERR_STAGNATION' visibility='default' elf-symbol-id='constant__HD_ERR_STAGNATION'/>
<var-decl name='constant__HD_ERR_STATE' type-id='415a4463' mangled-name='constant__HD_ERR_STATE' visibility='default' elf-symbol-id='constant__HD_ERR_STATE'/>
<var-decl name='constant__HD_ERR_TYPE' type-id='84f99bbe' mangled-name='constant__HD_ERR_TYPE' visibility='default' elf-symbol-id='constant__HD_ERR_TYPE'/>
<var-decl name='constant__HD_ERR_UNSUPPORTED' type-id='b6f236d1' mangled-name='constant__HD_ERR_UNSUPPORTED' visibility='default' elf-symbol-id='constant__HD_ERR_UNSUPPORTED'/>
<var-decl name='constant__HD_EVERY_RANK' type-id='a547c2fc' mangled-name='constant__HD_EVERY_RANK' visibility='default' elf-symbol-id='constant__HD_EVERY_RANK'/>
<var-decl name='constant__HD_RAW_HANDLE' type-id='c872b767' mangled-name='constant__HD_RAW_HANDLE' visibility='default' elf-symbol-id='constant__HD_RAW_HANDLE'/>
<var-decl name='constant__HD_READ' type-id='5df7af1a' mangled-name='constant__HD_READ' visibility='default' elf-symbol-id='constant__HD_READ'/>
<function-type id='d0b99997'>
<parameter type-id='7204e186'/>
<return type-id='a3400861'/>
</function-type>
<function-type id='9676e3cd'>
<parameter type-id='85beef12'/>
<return type-id='99772d97'/>
</function-type>
<function-type id='60796de7'>
<parameter type-id='f582e0ab'/>
<return type-id='dc0b631e'/>
</function-type>
<function-type id='6063da4b'>
<parameter type-id='16bf537f'/>
<return type-id='7ea611ec'/>
</function-type>
<function-type id='a2d71f5f'>
<parameter type-id='77589e46'/>
<return type-id='87b65c79'/>
</function-type>
<function-type id='29ab2ad0'>
<parameter type-id='6b0355f3'/>
<return type-id='977296f5'/>
</function-type>
<function-type id='febcf0fd'>
<parameter type-id='f2c95240'/>
<return type-id='977296f5'/>
</function-type>
<function-type id='ee2d7dd1'>
<parameter type-id='35b36198'/>
<return type-id='76527bb5'/>
</function-type>
<function-type id='846218db'>
<parameter type-id='fc631ba3'/>
<return type-id='b00c4d20'/>
</function-type>
<function-type id='920c6fbb'>
<parameter type-id='49dd212f'/>
<return type-id='85a0b344'/>
</function-type>
<function-type id='b9c9a5c0'>
<return type-id='c894953d'/>
</function-type>
<function-type id='c3e6531f'>
<parameter type-id='f582e0ab'/>
<parameter type-id='80f4b756'/>
<return type-id='c894953d'/>
</function-type>
<function-type id='b2b0afff'>
<parameter type-id='35b36198'/>
<return type-id='c894953d'/>
</function-type>
<function-type id='2686c0a2'>
<parameter type-id='fc631ba3'/>
<return type-id='c894953d'/>
</function-type>
<function-type id='3bef7a97'>
<parameter type-id='26b9d0e2'/>
<parameter type-id='b59d7dce'/>
<return type-id='c894953d'/>
</function-type>
<function-type id='13c8a721'>
<parameter type-id='7e2494ca'/>
<parameter type-id='eaa32e2f'/>
<return type-id='c894953d'/>
</function-type>
<function-type id='8703defc'>
<parameter type-id='7910e6ca'/>
<parameter type-id='26b9d0e2'/>
<return type-id='c894953d'/>
</function-type>
<function-type id='9930d95c'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b5ff15a3'/>
<parameter type-id='7e2494ca'/>
<parameter type-id='78c01427'/>
<return type-id='c894953d'/>
</function-type>
<function-type id='67e8535b'>
<parameter type-id='7910e6ca'/>
<parameter type-id='44aa0ced'/>
<parameter type-id='80f4b756'/>
<return type-id='c894953d'/>
</function-type>
<function-type id='02533611'>
<parameter type-id='f2c95240'/>
<return type-id='58e31999'/>
</function-type>
<function-type id='4cc56a55'>
<parameter type-id='7910e6ca'/>
<parameter type-id='26b9d0e2'/>
<parameter type-id='b59d7dce'/>
<return type-id='1b5004fd'/>
</function-type>
<function-type id='4d70453d'>
<parameter type-id='7910e6ca'/>
<parameter type-id='eeabd588'/>
<return type-id='0fc2d19d'/>
</function-type>
<function-type id='d46c4152'>
<parameter type-id='7910e6ca'/>
<parameter type-id='eeabd588'/>
<parameter type-id='eeabd588'/>
<return type-id='0fc2d19d'/>
</function-type>
<function-type id='64632961'>
<parameter type-id='7910e6ca'/>
<parameter type-id='ec4a1ab9'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b2e43b05'/>
<parameter type-id='415a3ee3'/>
<parameter type-id='eeabd588'/>
<return type-id='0fc2d19d'/>
</function-type>
<function-type id='5fb9e0c2'>
<parameter type-id='7b7e4aed'/>
<return type-id='19cb29b8'/>
</function-type>
<function-type id='cb5c9914'>
<parameter type-id='7910e6ca'/>
<parameter type-id='26b9d0e2'/>
<parameter type-id='b59d7dce'/>
<return type-id='19cb29b8'/>
</function-type>
<function-type id='04c3e709'>
<parameter type-id='7910e6ca'/>
<parameter type-id='c4c52588'/>
<parameter type-id='281918d2'/>
<return type-id='19cb29b8'/>
</function-type>
<function-type id='403dbc71'>
<return type-id='80f4b756'/>
</function-type>
<function-type id='c1fc0623'>
<parameter type-id='08af24b9'/>
<return type-id='80f4b756'/>
</function-type>
<function-type id='30a0f563'>
<parameter type-id='f582e0ab'/>
<return type-id='80f4b756'/>
</function-type>
<function-type id='a640c3b4'>
<parameter type-id='77589e46'/>
<return type-id='80f4b756'/>
</function-type>
<function-type id='a8b39846'>
<parameter type-id='35b36198'/>
<return type-id='80f4b756'/>
</function-type>
<function-type id='33f1b329'>
<parameter type-id='fc631ba3'/>
<return type-id='80f4b756'/>
</function-type>
<function-type id='c861ccbe'>
<parameter type-id='3b3d3bb4'/>
<return type-id='80f4b756'/>
</function-type>
<function-type id='99911cd5'>
<parameter type-id='a620720d'/>
<return type-id='80f4b756'/>
</function-type>
<function-type id='646eb073'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<return type-id='80f4b756'/>
</function-type>
<function-type id='1cb3de55'>
<parameter type-id='7910e6ca'/>
<parameter type-id='7e2494ca'/>
<parameter type-id='c14163a7'/>
<return type-id='80f4b756'/>
</function-type>
<function-type id='a0971d64'>
<parameter type-id='7910e6ca'/>
<parameter type-id='ee522849'/>
<parameter type-id='eadb7d74'/>
<return type-id='80f4b756'/>
</function-type>
<function-type id='8f3a9e77'>
<parameter type-id='7910e6ca'/>
<parameter type-id='22d22e18'/>
<parameter type-id='b59d7dce'/>
<return type-id='80f4b756'/>
</function-type>
<function-type id='cacf0f16'>
<parameter type-id='95e97e5e'/>
<return type-id='80f4b756'/>
</function-type>
<function-type id='47e1f19f'>
<parameter type-id='b59d7dce'/>
<return type-id='80f4b756'/>
</function-type>
<function-type id='6baa596f'>
<parameter type-id='3b3d3bb4'/>
<return type-id='a6370261'/>
</function-type>
<function-type id='5920e579'>
<parameter type-id='26b9d0e2'/>
<return type-id='08af24b9'/>
</function-type>
<function-type id='425d7412'>
<parameter type-id='77589e46'/>
<parameter type-id='b59d7dce'/>
<return type-id='d3626a1e'/>
</function-type>
<function-type id='93924d9c'>
<parameter type-id='7910e6ca'/>
<parameter type-id='7e2494ca'/>
<parameter type-id='c14163a7'/>
<parameter type-id='78c01427'/>
<return type-id='713a56f5'/>
</function-type>
<function-type id='28fafdbc'>
<parameter type-id='3b3d3bb4'/>
<return type-id='a0eb0f08'/>
</function-type>
<function-type id='eb95296c'>
<parameter type-id='26b9d0e2'/>
<parameter type-id='b59d7dce'/>
<return type-id='a0eb0f08'/>
</function-type>
<function-type id='c72e9151'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<parameter type-id='eeabd588'/>
<parameter type-id='eeabd588'/>
<parameter type-id='ec4a1ab9'/>
<return type-id='a0eb0f08'/>
</function-type>
<function-type id='24d2c843'>
<parameter type-id='7910e6ca'/>
<parameter type-id='26b9d0e2'/>
<parameter type-id='b59d7dce'/>
<return type-id='a0eb0f08'/>
</function-type>
<function-type id='7d7b3803'>
<parameter type-id='7910e6ca'/>
<parameter type-id='eeabd588'/>
<return type-id='a0eb0f08'/>
</function-type>
<function-type id='6435ae17'>
<parameter type-id='7910e6ca'/>
<parameter type-id='eeabd588'/>
<parameter type-id='78c01427'/>
<return type-id='a0eb0f08'/>
</function-type>
<function-type id='f88c207f'>
<parameter type-id='7910e6ca'/>
<parameter type-id='82556f1c'/>
<return type-id='a0eb0f08'/>
</function-type>
<function-type id='12d58756'>
<parameter type-id='6b0355f3'/>
<return type-id='a620720d'/>
</function-type>
<function-type id='5e6e1149'>
<parameter type-id='f4d35142'/>
<return type-id='a620720d'/>
</function-type>
<function-type id='0d8af97f'>
<parameter type-id='95ee0df4'/>
<return type-id='a620720d'/>
</function-type>
<function-type id='33cbd33e'>
<parameter type-id='edbc683b'/>
<return type-id='a620720d'/>
</function-type>
<function-type id='f5b41b0b'>
<parameter type-id='eeabd588'/>
<return type-id='a620720d'/>
</function-type>
<function-type id='3c8ad6c4'>
<parameter type-id='7910e6ca'/>
<parameter type-id='977296f5'/>
<parameter type-id='a620720d'/>
<return type-id='858fb132'/>
</function-type>
<function-type id='a3caf871'>
<parameter type-id='7910e6ca'/>
<parameter type-id='26b9d0e2'/>
<parameter type-id='b59d7dce'/>
<return type-id='858fb132'/>
</function-type>
<function-type id='62ff8efd'>
<parameter type-id='7910e6ca'/>
<parameter type-id='eeabd588'/>
<return type-id='858fb132'/>
</function-type>
<function-type id='52f2e053'>
<parameter type-id='7910e6ca'/>
<parameter type-id='858fb132'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<return type-id='858fb132'/>
</function-type>
<function-type id='c2b25470'>
<parameter type-id='7910e6ca'/>
<parameter type-id='e2e13945'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='ac7b4fd9'/>
<parameter type-id='eaa32e2f'/>
<return type-id='858fb132'/>
</function-type>
<function-type id='d233195a'>
<parameter type-id='7910e6ca'/>
<parameter type-id='e2e13945'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<return type-id='858fb132'/>
</function-type>
<function-type id='d2db75a4'>
<parameter type-id='7910e6ca'/>
<parameter type-id='e2e13945'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<return type-id='858fb132'/>
</function-type>
<function-type id='4cfae1e6'>
<parameter type-id='7910e6ca'/>
<parameter type-id='d1fd4930'/>
<parameter type-id='80f4b756'/>
<return type-id='ac5a1e5e'/>
</function-type>
<function-type id='ec4b3a02'>
<parameter type-id='6b0355f3'/>
<return type-id='e2e13945'/>
</function-type>
<function-type id='6985b775'>
<parameter type-id='f4d35142'/>
<return type-id='e2e13945'/>
</function-type>
<function-type id='e071be62'>
<parameter type-id='fc631ba3'/>
<return type-id='e2e13945'/>
</function-type>
<function-type id='6dc71ee9'>
<parameter type-id='7204e186'/>
<return type-id='e2e13945'/>
</function-type>
<function-type id='bbe2ac24'>
<parameter type-id='5c7a2783'/>
<parameter type-id='b59d7dce'/>
<return type-id='e2e13945'/>
</function-type>
<function-type id='20b3e997'>
<parameter type-id='eeabd588'/>
<return type-id='e2e13945'/>
</function-type>
<function-type id='66e309e1'>
<parameter type-id='7910e6ca'/>
<parameter type-id='99772d97'/>
<return type-id='e2e13945'/>
</function-type>
<function-type id='2e5f9e4e'>
<parameter type-id='7910e6ca'/>
<parameter type-id='80f4b756'/>
<return type-id='e2e13945'/>
</function-type>
<function-type id='cf298289'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eb7481ad'/>
<return type-id='e2e13945'/>
</function-type>
<function-type id='3bd8e17b'>
<parameter type-id='7910e6ca'/>
<parameter type-id='c4c52588'/>
<return type-id='c4c52588'/>
</function-type>
<function-type id='8e41ec69'>
<parameter type-id='7910e6ca'/>
<parameter type-id='c4c52588'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<return type-id='c4c52588'/>
</function-type>
<function-type id='57a81223'>
<parameter type-id='7910e6ca'/>
<parameter type-id='d1fd4930'/>
<return type-id='c4c52588'/>
</function-type>
<function-type id='a6d78270'>
<parameter type-id='7910e6ca'/>
<parameter type-id='d1fd4930'/>
<parameter type-id='8ebdf35c'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<return type-id='c4c52588'/>
</function-type>
<function-type id='7db46876'>
<parameter type-id='7910e6ca'/>
<parameter type-id='d1fd4930'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='505bed1a'/>
<parameter type-id='1f526493'/>
<parameter type-id='eaa32e2f'/>
<return type-id='c4c52588'/>
</function-type>
<function-type id='4447f05d'>
<parameter type-id='7910e6ca'/>
<parameter type-id='d1fd4930'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<return type-id='c4c52588'/>
</function-type>
<function-type id='3cc86465'>
<parameter type-id='7910e6ca'/>
<parameter type-id='d1fd4930'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<return type-id='c4c52588'/>
</function-type>
<function-type id='875f2e0d'>
<parameter type-id='7910e6ca'/>
<parameter type-id='d1fd4930'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<return type-id='c4c52588'/>
</function-type>
<function-type id='fb3855d7'>
<parameter type-id='7910e6ca'/>
<parameter type-id='d1fd4930'/>
<parameter type-id='a620720d'/>
<parameter type-id='eaa32e2f'/>
<return type-id='c4c52588'/>
</function-type>
<function-type id='af0fe654'>
<parameter type-id='85beef12'/>
<parameter type-id='b59d7dce'/>
<return type-id='7e2494ca'/>
</function-type>
<function-type id='a478c757'>
<parameter type-id='f582e0ab'/>
<return type-id='7e2494ca'/>
</function-type>
<function-type id='99c12ae6'>
<parameter type-id='7204e186'/>
<return type-id='7e2494ca'/>
</function-type>
<function-type id='e297f53f'>
<parameter type-id='5c7a2783'/>
<parameter type-id='b59d7dce'/>
<return type-id='7e2494ca'/>
</function-type>
<function-type id='ca0b9e3f'>
<parameter type-id='7910e6ca'/>
<parameter type-id='dc0b631e'/>
<return type-id='7e2494ca'/>
</function-type>
<function-type id='4b593437'>
<parameter type-id='7910e6ca'/>
<parameter type-id='80f4b756'/>
<return type-id='7e2494ca'/>
</function-type>
<function-type id='34eb12e3'>
<parameter type-id='7910e6ca'/>
<parameter type-id='35b36198'/>
<parameter type-id='b59d7dce'/>
<return type-id='7e2494ca'/>
</function-type>
<function-type id='67c7ed4b'>
<parameter type-id='7910e6ca'/>
<parameter type-id='7ea611ec'/>
<return type-id='82556f1c'/>
</function-type>
<function-type id='e3a5e438'>
<parameter type-id='7910e6ca'/>
<parameter type-id='e2e13945'/>
<return type-id='82556f1c'/>
</function-type>
<function-type id='9a73276a'>
<parameter type-id='7910e6ca'/>
<parameter type-id='ec21f99f'/>
<parameter type-id='e2e13945'/>
<return type-id='82556f1c'/>
</function-type>
<function-type id='cad14768'>
<parameter type-id='7910e6ca'/>
<parameter type-id='ec4a1ab9'/>
<parameter type-id='e2e13945'/>
<return type-id='82556f1c'/>
</function-type>
<function-type id='e917dfe9'>
<parameter type-id='7910e6ca'/>
<parameter type-id='977296f5'/>
<return type-id='30bd5e77'/>
</function-type>
<function-type id='d12d1d65'>
<parameter type-id='7910e6ca'/>
<parameter type-id='e2e13945'/>
<parameter type-id='ac7b4fd9'/>
<parameter type-id='3896be19'/>
<parameter type-id='e6ca6b33'/>
<parameter type-id='eaa32e2f'/>
<return type-id='30bd5e77'/>
</function-type>
<function-type id='4465d553'>
<parameter type-id='7910e6ca'/>
<parameter type-id='e2e13945'/>
<parameter type-id='4248e920'/>
<parameter type-id='cd505220'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<return type-id='30bd5e77'/>
</function-type>
<function-type id='31354803'>
<parameter type-id='7910e6ca'/>
<parameter type-id='87b65c79'/>
<return type-id='b5ff15a3'/>
</function-type>
<function-type id='07275b4b'>
<parameter type-id='7910e6ca'/>
<parameter type-id='22d22e18'/>
<parameter type-id='80f4b756'/>
<return type-id='b5ff15a3'/>
</function-type>
<function-type id='fb4750df'>
<parameter type-id='7910e6ca'/>
<parameter type-id='0fc2d19d'/>
<parameter type-id='f4d35142'/>
<parameter type-id='0fc2d19d'/>
<parameter type-id='f4d35142'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='59b2c8b5'>
<parameter type-id='7910e6ca'/>
<parameter type-id='0fc2d19d'/>
<parameter type-id='eeabd588'/>
<parameter type-id='f4d35142'/>
<parameter type-id='eeabd588'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='9d7636b0'>
<parameter type-id='7910e6ca'/>
<parameter type-id='80f4b756'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='a82ef830'>
<parameter type-id='7910e6ca'/>
<parameter type-id='80f4b756'/>
<parameter type-id='a620720d'/>
<parameter type-id='8ba7d569'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='e9639076'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='dca2fa4b'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<parameter type-id='f4d35142'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='83be0d36'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<parameter type-id='a620720d'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='d44cd7b4'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='f5c99d16'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='1f526493'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='1f526493'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='19a3ade6'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='6db836d4'>
<parameter type-id='7910e6ca'/>
<parameter type-id='eeabd588'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='f7f29e52'>
<parameter type-id='7910e6ca'/>
<parameter type-id='a620720d'/>
<parameter type-id='f0981eed'/>
<parameter type-id='ee21e71c'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='1f526493'/>
<parameter type-id='eaa32e2f'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='2445278a'>
<parameter type-id='7910e6ca'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='505bed1a'/>
<parameter type-id='1f526493'/>
<parameter type-id='eaa32e2f'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='5c595219'>
<parameter type-id='7910e6ca'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='9c191336'/>
<parameter type-id='9c191336'/>
<parameter type-id='eaa32e2f'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='97c246b9'>
<parameter type-id='7910e6ca'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='1f526493'/>
<parameter type-id='1f526493'/>
<parameter type-id='eaa32e2f'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='2b1e129b'>
<parameter type-id='7910e6ca'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='1f526493'/>
<parameter type-id='eaa32e2f'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='3fd46264'>
<parameter type-id='7910e6ca'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='505bed1a'/>
<parameter type-id='1f526493'/>
<parameter type-id='eaa32e2f'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='0bbc4cf3'>
<parameter type-id='7910e6ca'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='d539db6d'>
<parameter type-id='7910e6ca'/>
<parameter type-id='0013bf71'/>
<parameter type-id='80f4b756'/>
<parameter type-id='a620720d'/>
<parameter type-id='80f4b756'/>
<parameter type-id='8ba7d569'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='b03944a3'>
<parameter type-id='7910e6ca'/>
<parameter type-id='0013bf71'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='505bed1a'/>
<parameter type-id='505bed1a'/>
<parameter type-id='eaa32e2f'/>
<return type-id='ec21f99f'/>
</function-type>
<function-type id='3ea26b56'>
<parameter type-id='f582e0ab'/>
<return type-id='ee522849'/>
</function-type>
<function-type id='1a7c1b4f'>
<parameter type-id='7910e6ca'/>
<parameter type-id='76527bb5'/>
<return type-id='ee522849'/>
</function-type>
<function-type id='dd0528eb'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b59d7dce'/>
<return type-id='ee522849'/>
</function-type>
<function-type id='5a15df9e'>
<parameter type-id='77589e46'/>
<return type-id='22d22e18'/>
</function-type>
<function-type id='cce88c83'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b00c4d20'/>
<return type-id='22d22e18'/>
</function-type>
<function-type id='66880cd9'>
<parameter type-id='7910e6ca'/>
<parameter type-id='e2e13945'/>
<parameter type-id='80f4b756'/>
<return type-id='22d22e18'/>
</function-type>
<function-type id='cffd4152'>
<parameter type-id='7910e6ca'/>
<parameter type-id='e2e13945'/>
<parameter type-id='80f4b756'/>
<parameter type-id='80f4b756'/>
<return type-id='22d22e18'/>
</function-type>
<function-type id='dc1f1ea9'>
<parameter type-id='7910e6ca'/>
<parameter type-id='e2e13945'/>
<parameter type-id='80f4b756'/>
<parameter type-id='80f4b756'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='444c248e'/>
<return type-id='22d22e18'/>
</function-type>
<function-type id='25def077'>
<parameter type-id='7910e6ca'/>
<parameter type-id='e2e13945'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='13956559'/>
<parameter type-id='80f4b756'/>
<return type-id='22d22e18'/>
</function-type>
<function-type id='9f555c89'>
<parameter type-id='7910e6ca'/>
<parameter type-id='e2e13945'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='a2034b93'/>
<parameter type-id='80f4b756'/>
<return type-id='22d22e18'/>
</function-type>
<function-type id='31e3379d'>
<parameter type-id='7910e6ca'/>
<parameter type-id='e2e13945'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='80f4b756'/>
<return type-id='22d22e18'/>
</function-type>
<function-type id='e9dc1655'>
<parameter type-id='85beef12'/>
<return type-id='b4301e7d'/>
</function-type>
<function-type id='161e1cdf'>
<parameter type-id='7910e6ca'/>
<parameter type-id='a3400861'/>
<return type-id='b4301e7d'/>
</function-type>
<function-type id='f072b5cb'>
<parameter type-id='7910e6ca'/>
<parameter type-id='e2e13945'/>
<parameter type-id='7e2494ca'/>
<parameter type-id='80f4b756'/>
<return type-id='b4301e7d'/>
</function-type>
<function-type id='9a54391d'>
<parameter type-id='7910e6ca'/>
<parameter type-id='80f4b756'/>
<return type-id='d1fd4930'/>
</function-type>
<function-type id='e51c32df'>
<parameter type-id='7910e6ca'/>
<parameter type-id='80f4b756'/>
<parameter type-id='780872bf'/>
<parameter type-id='eaa32e2f'/>
<return type-id='d1fd4930'/>
</function-type>
<function-type id='23ba666f'>
<parameter type-id='7910e6ca'/>
<parameter type-id='0013bf71'/>
<parameter type-id='80f4b756'/>
<return type-id='d1fd4930'/>
</function-type>
<function-type id='dd5584eb'>
<parameter type-id='7910e6ca'/>
<parameter type-id='85a0b344'/>
<return type-id='ed47605c'/>
</function-type>
<function-type id='c155950d'>
<parameter type-id='7910e6ca'/>
<parameter type-id='e2e13945'/>
<parameter type-id='80f4b756'/>
<return type-id='ed47605c'/>
</function-type>
<function-type id='8da26e85'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<parameter type-id='80f4b756'/>
<return type-id='659f9395'/>
</function-type>
<function-type id='781385e7'>
<parameter type-id='7910e6ca'/>
<parameter type-id='e2e13945'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<return type-id='e8dd1e0f'/>
</function-type>
<function-type id='1f83900b'>
<parameter type-id='7910e6ca'/>
<parameter type-id='e2e13945'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='80f4b756'/>
<return type-id='41c9f224'/>
</function-type>
<function-type id='835494bc'>
<parameter type-id='7910e6ca'/>
<parameter type-id='e2e13945'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<return type-id='41c9f224'/>
</function-type>
<function-type id='e2d26482'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<return type-id='7f7c0e3f'/>
</function-type>
<function-type id='536f7b42'>
<parameter type-id='7910e6ca'/>
<parameter type-id='80f4b756'/>
<parameter type-id='a620720d'/>
<return type-id='ec4a1ab9'/>
</function-type>
<function-type id='cdf64974'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<return type-id='ec4a1ab9'/>
</function-type>
<function-type id='e175a80f'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<parameter type-id='eeabd588'/>
<return type-id='ec4a1ab9'/>
</function-type>
<function-type id='1d06d5b6'>
<parameter type-id='7910e6ca'/>
<parameter type-id='eeabd588'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='1f526493'/>
<return type-id='ec4a1ab9'/>
</function-type>
<function-type id='2b971a3f'>
<parameter type-id='7910e6ca'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<return type-id='ec4a1ab9'/>
</function-type>
<function-type id='013adae1'>
<parameter type-id='7910e6ca'/>
<parameter type-id='e2e13945'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<return type-id='ec4a1ab9'/>
</function-type>
<function-type id='c2a87ed5'>
<parameter type-id='7b7e4aed'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type id='aea221a8'>
<parameter type-id='f4d35142'/>
<return type-id='9da381c4'/>
</function-type>
<function-type id='d8c09fa1'>
<parameter type-id='5c7a2783'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type id='26483b09'>
<parameter type-id='5c7a2783'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type id='87585fb4'>
<parameter type-id='26b9d0e2'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type id='27c192b5'>
<parameter type-id='7910e6ca'/>
<parameter type-id='26b9d0e2'/>
<parameter type-id='b59d7dce'/>
<return type-id='9da381c4'/>
</function-type>
<function-type id='08a5d3f9'>
<parameter type-id='7910e6ca'/>
<parameter type-id='82556f1c'/>
<return type-id='44aa0ced'/>
</function-type>
<function-type id='ae2eaa42'>
<return type-id='9c313c2d'/>
</function-type>
<function-type id='8ced75f8'>
<parameter type-id='822cd80b'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='5a4d56b4'>
<parameter type-id='6b0355f3'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='3b5c76ff'>
<parameter type-id='85beef12'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='1b4f1fe4'>
<parameter type-id='f582e0ab'/>
<return type-id='f0981eed'/>
</function-type>
<function-type id='8ca01611'>
<parameter type-id='f2c95240'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='18a42af3'>
<parameter type-id='f2c95240'/>
<parameter type-id='f0981eed'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='dd7f758f'>
<parameter type-id='77589e46'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='fefefedb'>
<parameter type-id='f4d35142'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='7f5889c8'>
<parameter type-id='f4d35142'/>
<parameter type-id='f96c0b86'/>
<return type-id='9c313c2d'/>
</function-type>
<function-type id='8cdfabe0'>
<parameter type-id='5c7a2783'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='1c46347d'>
<parameter type-id='3b3d3bb4'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='24084cf9'>
<parameter type-id='95ee0df4'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='16194bb0'>
<parameter type-id='edbc683b'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='822493bf'>
<parameter type-id='26b9d0e2'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='353467c9'>
<parameter type-id='eeabd588'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='7422a366'>
<parameter type-id='a620720d'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='c6b53643'>
<parameter type-id='7910e6ca'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='ecd84266'>
<parameter type-id='7910e6ca'/>
<parameter type-id='cfbc4add'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='73965ca0'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='25b803f4'>
<parameter type-id='7910e6ca'/>
<parameter type-id='80f4b756'/>
<return type-id='c14163a7'/>
</function-type>
<function-type id='c0ab4825'>
<parameter type-id='7910e6ca'/>
<parameter type-id='80f4b756'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='73965ca0'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='7532ce1b'>
<parameter type-id='7910e6ca'/>
<parameter type-id='77589e46'/>
<parameter type-id='80f4b756'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='7de11682'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='ca8251e2'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<parameter type-id='d8e6b335'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='fce78c49'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<parameter type-id='80f4b756'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='ba5ea1d8'/>
<parameter type-id='fb886b34'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='a16aa1ff'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<parameter type-id='4aafb922'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='f34601c1'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<parameter type-id='4aafb922'/>
<parameter type-id='7408d286'/>
<parameter type-id='7408d286'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='8d535420'>
<parameter type-id='7910e6ca'/>
<parameter type-id='35b36198'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='fd2cf96c'>
<parameter type-id='7910e6ca'/>
<parameter type-id='5c7a2783'/>
<parameter type-id='80f4b756'/>
<return type-id='9c313c2d'/>
</function-type>
<function-type id='06b9ad74'>
<parameter type-id='7910e6ca'/>
<parameter type-id='26b9d0e2'/>
<parameter type-id='b59d7dce'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='159ab272'>
<parameter type-id='7910e6ca'/>
<parameter type-id='c4c52588'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='62307c7c'>
<parameter type-id='7910e6ca'/>
<parameter type-id='7e2494ca'/>
<parameter type-id='80f4b756'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='73965ca0'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='1c3579b8'>
<parameter type-id='7910e6ca'/>
<parameter type-id='7e2494ca'/>
<parameter type-id='c14163a7'/>
<return type-id='9c313c2d'/>
</function-type>
<function-type id='5604677c'>
<parameter type-id='7910e6ca'/>
<parameter type-id='82556f1c'/>
<parameter type-id='eee156b3'/>
<return type-id='9c313c2d'/>
</function-type>
<function-type id='71ad74ce'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b5ff15a3'/>
<parameter type-id='7e2494ca'/>
<parameter type-id='774f12f0'/>
<return type-id='9c313c2d'/>
</function-type>
<function-type id='3c284d69'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b5ff15a3'/>
<parameter type-id='7e2494ca'/>
<parameter type-id='f0981eed'/>
<parameter type-id='ee21e71c'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='fbf54476'>
<parameter type-id='7910e6ca'/>
<parameter type-id='22d22e18'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='bc750c92'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type id='67c6145c'>
<parameter type-id='822cd80b'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='c70478a5'>
<parameter type-id='c4c52588'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='3216459f'>
<parameter type-id='7910e6ca'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='476b25b7'>
<parameter type-id='7910e6ca'/>
<parameter type-id='0fc2d19d'/>
<parameter type-id='f4d35142'/>
<parameter type-id='eeabd588'/>
<parameter type-id='0fc2d19d'/>
<parameter type-id='ec4a1ab9'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='aff1ef8c'>
<parameter type-id='7910e6ca'/>
<parameter type-id='0fc2d19d'/>
<parameter type-id='eeabd588'/>
<parameter type-id='0fc2d19d'/>
<parameter type-id='ec4a1ab9'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='e9fe15b8'>
<parameter type-id='7910e6ca'/>
<parameter type-id='80f4b756'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='e5ea220d'>
<parameter type-id='7910e6ca'/>
<parameter type-id='80f4b756'/>
<parameter type-id='80f4b756'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='2483ae62'>
<parameter type-id='7910e6ca'/>
<parameter type-id='80f4b756'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='ac5a1e5e'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='25875ca7'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='db9c024b'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<parameter type-id='80f4b756'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='3d25ba5e'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<parameter type-id='80f4b756'/>
<parameter type-id='4aafb922'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='e95ccd49'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<parameter type-id='eeabd588'/>
<parameter type-id='ec4a1ab9'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='73746e98'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<parameter type-id='4aafb922'/>
<parameter type-id='4aafb922'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='c2182278'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<parameter type-id='cb785ebf'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='939f3735'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<parameter type-id='cb785ebf'/>
<parameter type-id='4aafb922'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='25b5dd60'>
<parameter type-id='7910e6ca'/>
<parameter type-id='f4d35142'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='d262c486'>
<parameter type-id='7910e6ca'/>
<parameter type-id='26b9d0e2'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='feafe8fe'>
<parameter type-id='7910e6ca'/>
<parameter type-id='26b9d0e2'/>
<parameter type-id='b4301e7d'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='65d21f86'>
<parameter type-id='7910e6ca'/>
<parameter type-id='26b9d0e2'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='5933c8c8'/>
<parameter type-id='5933c8c8'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='81b85a3a'>
<parameter type-id='7910e6ca'/>
<parameter type-id='26b9d0e2'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='5ad0e9cc'>
<parameter type-id='7910e6ca'/>
<parameter type-id='26b9d0e2'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='4ad52ad9'>
<parameter type-id='7910e6ca'/>
<parameter type-id='eeabd588'/>
<parameter type-id='80f4b756'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='bfe9fbe7'>
<parameter type-id='7910e6ca'/>
<parameter type-id='eeabd588'/>
<parameter type-id='eeabd588'/>
<parameter type-id='ec4a1ab9'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='12d3a01e'>
<parameter type-id='7910e6ca'/>
<parameter type-id='eeabd588'/>
<parameter type-id='ec4a1ab9'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='0b7f2b36'>
<parameter type-id='7910e6ca'/>
<parameter type-id='eeabd588'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='a0f7c9de'>
<parameter type-id='7910e6ca'/>
<parameter type-id='eeabd588'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='8103138f'>
<parameter type-id='7910e6ca'/>
<parameter type-id='ac5a1e5e'/>
<parameter type-id='80f4b756'/>
<parameter type-id='80f4b756'/>
<parameter type-id='80f4b756'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='6e110510'>
<parameter type-id='7910e6ca'/>
<parameter type-id='ac5a1e5e'/>
<parameter type-id='76d9e79d'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='061e3715'>
<parameter type-id='7910e6ca'/>
<parameter type-id='ac5a1e5e'/>
<parameter type-id='48aeeb9a'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='3769f229'>
<parameter type-id='7910e6ca'/>
<parameter type-id='ac5a1e5e'/>
<parameter type-id='7f6e5a96'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='34af7a90'>
<parameter type-id='7910e6ca'/>
<parameter type-id='ac5a1e5e'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='25875ca7'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='26dc8808'>
<parameter type-id='7910e6ca'/>
<parameter type-id='c4c52588'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='dde12d6d'>
<parameter type-id='7910e6ca'/>
<parameter type-id='c4c52588'/>
<parameter type-id='80f4b756'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='1bac0b06'>
<parameter type-id='7910e6ca'/>
<parameter type-id='c4c52588'/>
<parameter type-id='ac5a1e5e'/>
<parameter type-id='ac5a1e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='f3aed5d5'>
<parameter type-id='7910e6ca'/>
<parameter type-id='c4c52588'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='6b2324e6'>
<parameter type-id='7910e6ca'/>
<parameter type-id='c4c52588'/>
<parameter type-id='b59d7dce'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='5ab1ed8e'>
<parameter type-id='7910e6ca'/>
<parameter type-id='82556f1c'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='59841023'>
<parameter type-id='7910e6ca'/>
<parameter type-id='82556f1c'/>
<parameter type-id='44aa0ced'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='542eb826'>
<parameter type-id='7910e6ca'/>
<parameter type-id='82556f1c'/>
<parameter type-id='f1eb0faf'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='002eae5d'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b5ff15a3'/>
<parameter type-id='7e2494ca'/>
<parameter type-id='f0981eed'/>
<parameter type-id='ee21e71c'/>
<parameter type-id='78c01427'/>
<parameter type-id='78c01427'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='1a16c16b'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b5ff15a3'/>
<parameter type-id='b59d7dce'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='5d07b3ba'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b5ff15a3'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='e819b7e7'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='9e17992e'>
<parameter type-id='7910e6ca'/>
<parameter type-id='ec21f99f'/>
<parameter type-id='80f4b756'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='3b19a093'>
<parameter type-id='7910e6ca'/>
<parameter type-id='ec21f99f'/>
<parameter type-id='e2e13945'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='8d0854b9'>
<parameter type-id='7910e6ca'/>
<parameter type-id='ec21f99f'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='2c9e7331'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b4301e7d'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='9b6e5d64'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b4301e7d'/>
<parameter type-id='858fb132'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='382b0246'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b4301e7d'/>
<parameter type-id='858fb132'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='370fe0a0'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b4301e7d'/>
<parameter type-id='858fb132'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='a620720d'/>
<parameter type-id='b59d7dce'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='110a67b5'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b4301e7d'/>
<parameter type-id='30bd5e77'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='920ce9f1'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b4301e7d'/>
<parameter type-id='b5ff15a3'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='25875ca7'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='7c00f573'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b4301e7d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='25875ca7'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='08e18cbd'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b4301e7d'/>
<parameter type-id='537e560a'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='25875ca7'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='111cac31'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b4301e7d'/>
<parameter type-id='a781db4f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='25875ca7'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='be4a4aff'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b4301e7d'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='25875ca7'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='7f2d7e6a'>
<parameter type-id='7910e6ca'/>
<parameter type-id='d1fd4930'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='c1c2d50b'>
<parameter type-id='7910e6ca'/>
<parameter type-id='d1fd4930'/>
<parameter type-id='f22f5da5'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='7bb75703'>
<parameter type-id='7910e6ca'/>
<parameter type-id='659f9395'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='28dc72a8'>
<parameter type-id='7910e6ca'/>
<parameter type-id='659f9395'/>
<parameter type-id='eeabd588'/>
<parameter type-id='ec4a1ab9'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='4328232d'>
<parameter type-id='7910e6ca'/>
<parameter type-id='659f9395'/>
<parameter type-id='dbd2fd95'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='585ea4e8'>
<parameter type-id='7910e6ca'/>
<parameter type-id='659f9395'/>
<parameter type-id='0c48a8f0'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='1584232b'>
<parameter type-id='7910e6ca'/>
<parameter type-id='659f9395'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='a6370261'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='8d25c2dc'>
<parameter type-id='7910e6ca'/>
<parameter type-id='659f9395'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='814c9a72'/>
<parameter type-id='814c9a72'/>
<parameter type-id='814c9a72'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='82f56e34'>
<parameter type-id='7910e6ca'/>
<parameter type-id='659f9395'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='fb886b34'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='a4639f6e'>
<parameter type-id='7910e6ca'/>
<parameter type-id='659f9395'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='fb886b34'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='f2c1dcb0'>
<parameter type-id='7910e6ca'/>
<parameter type-id='ec4a1ab9'/>
<parameter type-id='0fc2d19d'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='68150ecc'>
<parameter type-id='7910e6ca'/>
<parameter type-id='ec4a1ab9'/>
<parameter type-id='eeabd588'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='504b942d'>
<parameter type-id='7910e6ca'/>
<parameter type-id='ec4a1ab9'/>
<parameter type-id='e2e13945'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='3ac9cbca'>
<parameter type-id='7910e6ca'/>
<parameter type-id='ec4a1ab9'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eeabd588'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='d95d0363'>
<parameter type-id='7910e6ca'/>
<parameter type-id='ec4a1ab9'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='940dd55b'>
<parameter type-id='7910e6ca'/>
<parameter type-id='ec4a1ab9'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='1983530f'>
<parameter type-id='7910e6ca'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='80f4b756'/>
<parameter is-variadic='yes'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='a6c553c4'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='a213b4c1'>
<parameter type-id='7910e6ca'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='5fae2ad1'>
<parameter type-id='d1fd4930'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='7b5ced03'>
<parameter type-id='44aa0ced'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='4e4e4341'>
<parameter type-id='9c313c2d'/>
<parameter type-id='80f4b756'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='8f81e833'>
<parameter type-id='7acd98a2'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='c5c76c9c'>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='08011476'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='7f7c0e3f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='2922fb19'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='c039af2e'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='d3554da0'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type id='51820a75'>
<parameter type-id='95ee0df4'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type id='fad0c31c'>
<parameter type-id='edbc683b'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type id='0cfe6b97'>
<parameter type-id='7910e6ca'/>
<parameter type-id='adae045f'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type id='8753b6f8'>
<parameter type-id='7910e6ca'/>
<parameter type-id='26b9d0e2'/>
<parameter type-id='b59d7dce'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type id='dcd13e64'>
<parameter type-id='7910e6ca'/>
<parameter type-id='eeabd588'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type id='e886ba17'>
<parameter type-id='7910e6ca'/>
<parameter type-id='22d22e18'/>
<parameter type-id='7e2494ca'/>
<parameter type-id='78c01427'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type id='f519326c'>
<parameter type-id='7910e6ca'/>
<parameter type-id='b4301e7d'/>
<parameter type-id='04af9796'/>
<parameter type-id='3847f95e'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='25875ca7'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type id='e1164cb3'>
<parameter type-id='7910e6ca'/>
<parameter type-id='eaa32e2f'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type id='cd5d79f4'>
<parameter type-id='eaa32e2f'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type id='95e593e3'>
<parameter type-id='26b9d0e2'/>
<return type-id='63e171df'/>
</function-type>
</abi-instr>
</abi-corpus>
