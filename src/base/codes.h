/* The names of OpenCL's error codes. */
#ifndef HD_BASE_CODES_H
#define HD_BASE_CODES_H

/* Such as "CL_INVALID_VALUE", or NULL. */
const char *hd_code_name(int code);

#endif
