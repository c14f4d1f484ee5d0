/* How HD_ARG, HD_ARGS and HD_TYPE_OF tell types apart in C and in C++. The other names here are
 * not part of the interface. */
#ifndef HEDDLE_DETAIL_ARGUMENTS_H
#define HEDDLE_DETAIL_ARGUMENTS_H

/* clang-format off */
#define HD_LONG_TYPE(wide, narrow) (sizeof(long) == 8 ? wide : narrow)
#define HD_NUMBER_TYPES(X)                                                                         \
    X(bool, bool, unsigned, HD_U8)                                                                 \
    X(char, char, signed, HD_I8)                                                                   \
    X(signed char, schar, signed, HD_I8)                                                           \
    X(unsigned char, uchar, unsigned, HD_U8)                                                       \
    X(short, short, signed, HD_I16)                                                                \
    X(unsigned short, ushort, unsigned, HD_U16)                                                    \
    X(int, int, signed, HD_I32)                                                                    \
    X(unsigned, uint, unsigned, HD_U32)                                                            \
    X(long, long, signed, HD_LONG_TYPE(HD_I64, HD_I32))                                            \
    X(unsigned long, ulong, unsigned, HD_LONG_TYPE(HD_U64, HD_U32))                                \
    X(long long, llong, signed, HD_I64)                                                            \
    X(unsigned long long, ullong, unsigned, HD_U64)                                                \
    X(float, float, real, HD_F32)                                                                  \
    X(double, double, real, HD_F64)
#define HD_OBJECT_TYPES(X) X(hd_buffer) X(hd_image) X(hd_sampler) X(hd_svm) X(hd_staging) X(hd_data)
#define HD_WIDTHS(X, name, type) X(name##2, type) X(name##4, type) X(name##8, type) X(name##16, type)
#define HD_VECTOR_TYPES(X)                                                                         \
    HD_WIDTHS(X, cl_char, HD_I8) HD_WIDTHS(X, cl_uchar, HD_U8)                                     \
    HD_WIDTHS(X, cl_short, HD_I16) HD_WIDTHS(X, cl_ushort, HD_U16)                                 \
    HD_WIDTHS(X, cl_int, HD_I32) HD_WIDTHS(X, cl_uint, HD_U32)                                     \
    HD_WIDTHS(X, cl_long, HD_I64) HD_WIDTHS(X, cl_ulong, HD_U64)                                   \
    HD_WIDTHS(X, cl_half, HD_F16) HD_WIDTHS(X, cl_float, HD_F32) HD_WIDTHS(X, cl_double, HD_F64)

static inline hd_arg hd_arg_of_object(const void *x) { hd_arg arg = hd_arg_pointer(x); arg.kind = HD_ARG_OBJECT; return arg; }
static inline hd_arg hd_arg_of_handle(cl_mem x) { return hd_arg_sizes(HD_ARG_POINTER, HD_RAW_HANDLE, (size_t)x, 0, 0); }

#ifdef __cplusplus
#include <initializer_list>

#define HD_NUMBER_OVERLOADS(c_type, name, family, type)                                            \
    static inline hd_arg hd_arg_of(c_type x) { return hd_arg_##family(type, x); }                  \
    static inline hd_arg hd_arg_of(const c_type *x) { return hd_arg_typed_pointer(type, x); }      \
    constexpr hd_type hd_type_of(const c_type *) { return type; }
#define HD_OBJECT_OVERLOAD(c_type)                                                                 \
    static inline hd_arg hd_arg_of(const c_type *x) { return hd_arg_of_object(x); }
#define HD_VECTOR_OVERLOAD(c_type, type) constexpr hd_type hd_type_of(const c_type *) { return type; }
HD_NUMBER_TYPES(HD_NUMBER_OVERLOADS)
HD_OBJECT_TYPES(HD_OBJECT_OVERLOAD)
HD_VECTOR_TYPES(HD_VECTOR_OVERLOAD)
static inline hd_arg hd_arg_of(hd_arg x) { return x; }
static inline hd_arg hd_arg_of(cl_mem x) { return hd_arg_of_handle(x); }
static inline hd_arg hd_arg_of(const void *x) { return hd_arg_pointer(x); }
static inline hd_arg hd_arg_of(decltype(nullptr)) { return hd_arg_pointer(nullptr); }
constexpr hd_type hd_type_of(const void *) { return HD_BYTES; }

template <hd_type type> struct hd_type_tag { static constexpr hd_type value = type; };
template <class T> hd_type_tag<hd_type_of(static_cast<const T *>(nullptr))> hd_pointee_of(const T *);
/* These two find std::complex without its large header. */
template <template <class> class T> auto hd_pointee_of(const T<float> *p) -> decltype(void(p->imag()), hd_type_tag<HD_C32>());
template <template <class> class T> auto hd_pointee_of(const T<double> *p) -> decltype(void(p->imag()), hd_type_tag<HD_C64>());
hd_type_tag<HD_BYTES> hd_pointee_of(...);

#define HD_ARG(x) hd_arg_of(x)
#define HD_POINTEE(pointer) decltype(hd_pointee_of(pointer))::value
#define HD_TYPE_OF(lvalue) hd_type_of(&(lvalue))
#define HD_ARRAY_OF(...) (std::initializer_list<hd_arg>{__VA_ARGS__}.begin())
#else
#define HD_NUMBER_FUNCTION(c_type, name, family, type)                                             \
    static inline hd_arg hd_arg_of_##name(c_type x) { return hd_arg_##family(type, x); }           \
    static inline hd_arg hd_arg_at_##name(const c_type *x) { return hd_arg_typed_pointer(type, x); }
HD_NUMBER_TYPES(HD_NUMBER_FUNCTION)
static inline hd_arg hd_arg_of_arg(hd_arg x) { return x; }

#define HD_NUMBER_CHOICE(c_type, name, family, type)                                               \
    c_type: hd_arg_of_##name, c_type *: hd_arg_at_##name, const c_type *: hd_arg_at_##name,
#define HD_OBJECT_CHOICE(c_type) c_type *: hd_arg_of_object, const c_type *: hd_arg_of_object,
#define HD_SCALAR_ELEMENT(c_type, name, family, type) c_type: type,
#define HD_VECTOR_ELEMENT(c_type, type) c_type: type,
#define HD_SCALAR_POINTEE(c_type, name, family, type) c_type *: type, const c_type *: type,
#define HD_VECTOR_POINTEE(c_type, type) c_type *: type, const c_type *: type,

#define HD_ARG(x)                                                                                  \
    _Generic((x), HD_NUMBER_TYPES(HD_NUMBER_CHOICE) HD_OBJECT_TYPES(HD_OBJECT_CHOICE)              \
             cl_mem: hd_arg_of_handle, hd_arg: hd_arg_of_arg, default: hd_arg_pointer)(x)
#define HD_TYPE_OF(lvalue)                                                                         \
    _Generic((lvalue), HD_NUMBER_TYPES(HD_SCALAR_ELEMENT) HD_VECTOR_TYPES(HD_VECTOR_ELEMENT)       \
             default: HD_BYTES)
#define HD_POINTEE(pointer)                                                                        \
    _Generic(pointer, HD_NUMBER_TYPES(HD_SCALAR_POINTEE) HD_VECTOR_TYPES(HD_VECTOR_POINTEE)        \
             HD_VECTOR_POINTEE(float _Complex, HD_C32) HD_VECTOR_POINTEE(double _Complex, HD_C64)  \
             default: HD_BYTES)
#define HD_ARRAY_OF(...) ((const hd_arg[]){__VA_ARGS__})
#endif
/* clang-format on */

/* A pointer, which is evaluated once, what it points to, and the most bytes that can follow it. */
#define HD_HOST(pointer) pointer, HD_POINTEE(pointer), __builtin_object_size(pointer, 0)

/* The same after other arrays. The preprocessor cuts a compound literal at its commas, so more than
 * one piece may begin inside an earlier argument, and is passed on with nothing known. */
#define HD_HOST_LAST(...)                                                                          \
    HD_SECOND(HD_SECOND(__VA_ARGS__, HD_IF_ALONE, ~)(), HD_HOST_PIECES, ~)(__VA_ARGS__)
#define HD_IF_ALONE() ~, HD_HOST_ALONE
#define HD_HOST_ALONE(pointer) HD_HOST((pointer))
#define HD_HOST_PIECES(...) __VA_ARGS__, HD_BYTES, SIZE_MAX
#define HD_SECOND(...) HD_SECOND_EXPANDED(__VA_ARGS__)
#define HD_SECOND_EXPANDED(first, second, ...) second

/* Defines name_checked, which takes an hd_error, then `parameters`, which end in `host`, and then
 * the rest of HD_HOST. It makes the call even after a refusal, as collective calls need. A `count`
 * of 0 leaves the length unchecked. */
#define HD_CHECKED(result, name, parameters, arguments, what, type, count)                         \
    HD_CHECKED_AS(result, return, name, parameters, arguments, what, type, count)
#define HD_CHECKED_VOID(name, parameters, arguments, what, type, count)                            \
    HD_CHECKED_AS(void, (void), name, parameters, arguments, what, type, count)
#define HD_CHECKED_AS(result, finish, name, parameters, arguments, what, type, count)              \
    static inline result name##_checked(hd_error *e, HD_OPEN parameters, hd_type pointee,          \
                                        size_t bytes)                                              \
    {                                                                                              \
        if (host && (bytes != SIZE_MAX || (pointee != HD_BYTES && pointee != (type))))             \
            hd_host_check(e, #name, what, type, count, pointee, bytes);                            \
        finish(name)(e, HD_OPEN arguments, host);                                                  \
    }
#define HD_OPEN(...) __VA_ARGS__

/* HD_ARGS(a, b) is the two last arguments of an _array call: 2, and an array of hd_arg. */
#define HD_ARGS(...) HD_ARGS_COUNTED(HD_COUNT_OF(__VA_ARGS__), __VA_ARGS__)
#define HD_ARGS_COUNTED(n, ...) n, HD_ARRAY_OF(HD_JOIN(HD_LIST_, n)(__VA_ARGS__))

#define HD_MARK(call, e, queue, ...) call(e, queue, HD_ARGS(__VA_ARGS__))

#define HD_SIZES(kind, ...) HD_JOIN(HD_SIZES_, HD_COUNT_OF(__VA_ARGS__))(kind, __VA_ARGS__)
#define HD_SIZES_1(kind, x) hd_arg_sizes(kind, 1, (size_t)(x), 0, 0)
#define HD_SIZES_2(kind, x, y) hd_arg_sizes(kind, 2, (size_t)(x), (size_t)(y), 0)
#define HD_SIZES_3(kind, x, y, z) hd_arg_sizes(kind, 3, (size_t)(x), (size_t)(y), (size_t)(z))

#define HD_JOIN(a, b) HD_JOIN_EXPANDED(a, b)
#define HD_JOIN_EXPANDED(a, b) a##b
#define HD_COUNT_OF(...)                                                                           \
    HD_PICK_33(__VA_ARGS__, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16,    \
               15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define HD_PICK_33(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, _17,     \
                   _18, _19, _20, _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, _31, _32, n,   \
                   ...)                                                                            \
    n
#define HD_LIST_1(a) HD_ARG(a)
#define HD_LIST_2(a, ...) HD_ARG(a), HD_LIST_1(__VA_ARGS__)
#define HD_LIST_3(a, ...) HD_ARG(a), HD_LIST_2(__VA_ARGS__)
#define HD_LIST_4(a, ...) HD_ARG(a), HD_LIST_3(__VA_ARGS__)
#define HD_LIST_5(a, ...) HD_ARG(a), HD_LIST_4(__VA_ARGS__)
#define HD_LIST_6(a, ...) HD_ARG(a), HD_LIST_5(__VA_ARGS__)
#define HD_LIST_7(a, ...) HD_ARG(a), HD_LIST_6(__VA_ARGS__)
#define HD_LIST_8(a, ...) HD_ARG(a), HD_LIST_7(__VA_ARGS__)
#define HD_LIST_9(a, ...) HD_ARG(a), HD_LIST_8(__VA_ARGS__)
#define HD_LIST_10(a, ...) HD_ARG(a), HD_LIST_9(__VA_ARGS__)
#define HD_LIST_11(a, ...) HD_ARG(a), HD_LIST_10(__VA_ARGS__)
#define HD_LIST_12(a, ...) HD_ARG(a), HD_LIST_11(__VA_ARGS__)
#define HD_LIST_13(a, ...) HD_ARG(a), HD_LIST_12(__VA_ARGS__)
#define HD_LIST_14(a, ...) HD_ARG(a), HD_LIST_13(__VA_ARGS__)
#define HD_LIST_15(a, ...) HD_ARG(a), HD_LIST_14(__VA_ARGS__)
#define HD_LIST_16(a, ...) HD_ARG(a), HD_LIST_15(__VA_ARGS__)
#define HD_LIST_17(a, ...) HD_ARG(a), HD_LIST_16(__VA_ARGS__)
#define HD_LIST_18(a, ...) HD_ARG(a), HD_LIST_17(__VA_ARGS__)
#define HD_LIST_19(a, ...) HD_ARG(a), HD_LIST_18(__VA_ARGS__)
#define HD_LIST_20(a, ...) HD_ARG(a), HD_LIST_19(__VA_ARGS__)
#define HD_LIST_21(a, ...) HD_ARG(a), HD_LIST_20(__VA_ARGS__)
#define HD_LIST_22(a, ...) HD_ARG(a), HD_LIST_21(__VA_ARGS__)
#define HD_LIST_23(a, ...) HD_ARG(a), HD_LIST_22(__VA_ARGS__)
#define HD_LIST_24(a, ...) HD_ARG(a), HD_LIST_23(__VA_ARGS__)
#define HD_LIST_25(a, ...) HD_ARG(a), HD_LIST_24(__VA_ARGS__)
#define HD_LIST_26(a, ...) HD_ARG(a), HD_LIST_25(__VA_ARGS__)
#define HD_LIST_27(a, ...) HD_ARG(a), HD_LIST_26(__VA_ARGS__)
#define HD_LIST_28(a, ...) HD_ARG(a), HD_LIST_27(__VA_ARGS__)
#define HD_LIST_29(a, ...) HD_ARG(a), HD_LIST_28(__VA_ARGS__)
#define HD_LIST_30(a, ...) HD_ARG(a), HD_LIST_29(__VA_ARGS__)
#define HD_LIST_31(a, ...) HD_ARG(a), HD_LIST_30(__VA_ARGS__)
#define HD_LIST_32(a, ...) HD_ARG(a), HD_LIST_31(__VA_ARGS__)

#endif
