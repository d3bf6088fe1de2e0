#ifndef TESTS_SWEEPS_WRAP_H
#define TESTS_SWEEPS_WRAP_H

/* Declares real_NAME, and begins faulty_NAME, under the names that the linker's --wrap uses. */
#define WRAP(result, name, ...)                                                                    \
    result real_##name(__VA_ARGS__) __asm__("__real_" #name);                                      \
    result faulty_##name(__VA_ARGS__) __asm__("__wrap_" #name);                                    \
    result faulty_##name(__VA_ARGS__)

#endif
