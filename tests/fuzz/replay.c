/* Stands in for libFuzzer, and gives a target each file that is named. */
#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"
#include "fuzz/fuzz.h"

__attribute__((weak)) int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    return 0;
}

int main(int argc, char **argv)
{
    LLVMFuzzerInitialize(&argc, &argv);
    for (int i = 1; i < argc; i++) {
        size_t size;
        int fd = open(argv[i], O_RDONLY | O_CLOEXEC);
        char *data = fd < 0 ? NULL : hd_file_read(fd, &size);
        fprintf(stderr, "%s\n", argv[i]);
        if (!data)
            return EXIT_FAILURE;
        close(fd);
        LLVMFuzzerTestOneInput((const uint8_t *)data, size);
        free(data);
    }
    return EXIT_SUCCESS;
}
