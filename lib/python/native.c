/*
 * The little of the Python package that ctypes cannot do: launches and resamplings that cost hardly
 * more than the driver's launch, and DLPack deleters, which any thread may call at any time.
 */
#define Py_LIMITED_API 0x030A0000
#include <Python.h>

#include "core/dlpack/terms.h"

#include <texsurf/kernel.h>
#include <texsurf/resample.h>

#include <stdbool.h>

/* DLManagedTensor and DLManagedTensorVersioned. */
typedef struct plain_export {
    txs_dl_tensor tensor;
    PyObject *owner;
    void (*deleter)(struct plain_export *);
} plain_export;

typedef struct versioned_export {
    uint32_t major, minor;
    PyObject *owner;
    void (*deleter)(struct versioned_export *);
    uint64_t flags;
    txs_dl_tensor tensor;
} versioned_export;

static void end_export(void *export, PyObject *owner)
{
    free(export);
    if (!Py_IsInitialized())
        return;
    PyGILState_STATE state = PyGILState_Ensure();
    Py_DECREF(owner);
    PyGILState_Release(state);
}

static void delete_plain(plain_export *export)
{
    end_export(export, export->owner);
}

static void delete_versioned(versioned_export *export)
{
    end_export(export, export->owner);
}

/* A consumer renames the capsule, and then calls the deleter itself. */
static void drop_capsule(PyObject *capsule)
{
    if (PyCapsule_IsValid(capsule, "dltensor"))
        delete_plain(PyCapsule_GetPointer(capsule, "dltensor"));
    else if (PyCapsule_IsValid(capsule, "dltensor_versioned"))
        delete_versioned(PyCapsule_GetPointer(capsule, "dltensor_versioned"));
}

static PyObject *export_tensor(PyObject *module, PyObject *args)
{
    (void)module;
    unsigned long long address;
    PyObject *owner;
    int versioned;
    if (!PyArg_ParseTuple(args, "KOp", &address, &owner, &versioned))
        return NULL;
    const txs_dl_tensor *tensor = (const txs_dl_tensor *)(uintptr_t)address;
    void *export = malloc(sizeof(versioned_export));
    if (!export)
        return PyErr_NoMemory();
    if (versioned)
        *(versioned_export *)export = (versioned_export){1, 0, owner, delete_versioned, 0, *tensor};
    else
        *(plain_export *)export = (plain_export){*tensor, owner, delete_plain};

    PyObject *capsule =
        PyCapsule_New(export, versioned ? "dltensor_versioned" : "dltensor", drop_capsule);
    if (capsule)
        Py_INCREF(owner);
    else
        free(export);
    return capsule;
}

static PyObject *find_tensor(PyObject *module, PyObject *capsule)
{
    (void)module;
    if (!PyCapsule_IsValid(capsule, "dltensor_versioned")) {
        plain_export *plain = PyCapsule_GetPointer(capsule, "dltensor");
        return plain ? PyLong_FromVoidPtr(&plain->tensor) : NULL;
    }
    versioned_export *export = PyCapsule_GetPointer(capsule, "dltensor_versioned");
    return PyLong_FromVoidPtr(&export->tensor);
}

static PyObject *none_or_error(texsurf_status status, const texsurf_error *err)
{
    return status == TEXSURF_OK ? Py_NewRef(Py_None)
                                : PyBytes_FromStringAndSize((const char *)err, sizeof *err);
}

/* Python's own numbers have no width, so they take the parameter's. */
static bool convert_number(PyObject *number, const texsurf_kernel *kernel, uint32_t index,
                           texsurf_arg *out)
{
    texsurf_param_info param;
    texsurf_signature_get_param(texsurf_kernel_get_signature(kernel), index, &param, sizeof param);
    const char *type = param.type && *param.type ? param.type : "b";
    if (*type == 'f' || (*type == 'b' && PyFloat_Check(number))) {
        double value = PyFloat_AsDouble(number);
        *out = param.size == sizeof value ? texsurf_arg_f64(value) : texsurf_arg_f32((float)value);
        return !PyErr_Occurred();
    }
    if (PyFloat_Check(number)) {
        PyErr_Format(PyExc_TypeError, "argument %u is %R; its parameter is %s: pass an int", index,
                     number, type);
        return false;
    }

    /* PTX does not tell signed from unsigned, so either range will do. */
    int overflow;
    long long value = PyLong_AsLongLongAndOverflow(number, &overflow);
    uint64_t bits = overflow ? PyLong_AsUnsignedLongLong(number) : (uint64_t)value;
    uint32_t size = param.size > 0 && param.size < sizeof bits ? param.size : sizeof bits;
    long long span = size < sizeof bits ? 1LL << 8 * size : 0;
    if (PyErr_Occurred() || (span && (overflow || value < -span / 2 || value >= span))) {
        PyErr_Format(PyExc_OverflowError, "argument %u is %R; its parameter has only %u bits",
                     index, number, 8 * size);
        return false;
    }
    *out = texsurf_arg_u64(bits);
    out->size = size;
    return true;
}

/* The letters are those of _kernel.py. */
static bool convert(long letter, PyObject *value, const texsurf_kernel *kernel, uint32_t index,
                    texsurf_arg *out)
{
    char *bytes;
    Py_ssize_t size;
    switch (letter) {
    case 'n':
        return convert_number(value, kernel, index, out);
    case 'f':
        *out = texsurf_arg_f32((float)PyFloat_AsDouble(value));
        break;
    case 'd':
        *out = texsurf_arg_f64(PyFloat_AsDouble(value));
        break;
    case 'i':
        *out = texsurf_arg_u32((uint32_t)PyLong_AsUnsignedLongLongMask(value));
        break;
    case 'q':
        *out = texsurf_arg_u64(PyLong_AsUnsignedLongLongMask(value));
        break;
    case 'p':
        *out = texsurf_arg_pointer(PyLong_AsUnsignedLongLongMask(value));
        break;
    case 't':
        *out = texsurf_arg_texture(PyLong_AsVoidPtr(value));
        break;
    case 's':
        *out = texsurf_arg_surface(PyLong_AsVoidPtr(value));
        break;
    default:
        if (PyBytes_AsStringAndSize(value, &bytes, &size) == 0)
            *out = texsurf_arg_bytes(bytes, (size_t)size);
    }
    return !PyErr_Occurred();
}

/* A size is a number, or up to three of them with x last. */
static bool read_size(PyObject *given, const char *name, uint32_t out[3])
{
    if (given == Py_None)
        return true;
    PyObject *sizes = PyIndex_Check(given) && !PySequence_Check(given) ? PyTuple_Pack(1, given)
                                                                       : PySequence_Tuple(given);
    if (!sizes)
        return false;
    Py_ssize_t count = PyTuple_Size(sizes);
    bool sound = count >= 1 && count <= 3;
    for (Py_ssize_t axis = 0; sound && axis < count; axis++) {
        long long size = PyLong_AsLongLong(PyTuple_GetItem(sizes, count - 1 - axis));
        sound = size >= 1 && size <= UINT32_MAX;
        out[axis] = (uint32_t)size;
    }
    Py_DECREF(sizes);
    if (!sound && !PyErr_Occurred())
        PyErr_Format(PyExc_ValueError,
                     "%s is %R: give one to three sizes of 1 or more, with x last", name, given);
    return sound;
}

enum {
    KERNEL,
    ARGUMENTS,
    CONVERTERS,
    EXTENT,
    GRID,
    BLOCK,
    SHARED_BYTES,
    FLAGS,
    STREAM,
    DEVICE,
    LAUNCH_PARAMS
};

typedef struct arguments {
    texsurf_arg *converted;
    PyObject **kept; /* What the converted ones point into. */
    PyObject *find_stream;
} arguments;

/* A converter is a letter, what gets the value or None, and what finds the stream or None. */
static bool take_argument(PyObject *const *given, const texsurf_kernel *kernel, Py_ssize_t index,
                          arguments *out)
{
    PyObject *argument = PyTuple_GetItem(given[ARGUMENTS], index);
    PyObject *converter = PyObject_GetItem(given[CONVERTERS], (PyObject *)Py_TYPE(argument));
    if (!converter)
        return false;
    long letter = PyLong_AsLong(PyTuple_GetItem(converter, 0));
    PyObject *get = PyTuple_GetItem(converter, 1);
    if (out->find_stream == Py_None)
        out->find_stream = PyTuple_GetItem(converter, 2);
    PyObject *value = out->kept[index] =
        get == Py_None ? Py_NewRef(argument) : PyObject_CallFunctionObjArgs(get, argument, NULL);
    Py_DECREF(converter); /* The table keeps it. */
    return value && convert(letter, value, kernel, (uint32_t)index, &out->converted[index]);
}

static PyObject *queue(PyObject *const *given, size_t count, arguments *args)
{
    texsurf_kernel *kernel = PyLong_AsVoidPtr(given[KERNEL]);
    texsurf_launch shape = *TEXSURF_LAUNCH(.flags = (uint32_t)PyLong_AsLong(given[FLAGS]));
    unsigned long shared_bytes = PyLong_AsUnsignedLong(given[SHARED_BYTES]);
    shape.shared_bytes = shared_bytes > UINT32_MAX ? UINT32_MAX : (uint32_t)shared_bytes;
    if (PyErr_Occurred() || !read_size(given[EXTENT], "extent", shape.extent) ||
        !read_size(given[GRID], "grid", shape.grid) ||
        !read_size(given[BLOCK], "block", shape.block))
        return NULL;
    for (size_t index = 0; index < count; index++) {
        if (!take_argument(given, kernel, (Py_ssize_t)index, args))
            return NULL;
    }

    PyObject *handle = PyLong_Check(given[STREAM])
                           ? Py_NewRef(given[STREAM])
                           : PyObject_CallFunctionObjArgs(
                                 args->find_stream == Py_None ? given[STREAM] : args->find_stream,
                                 given[DEVICE], NULL);
    struct CUstream_st *stream = handle ? PyLong_AsVoidPtr(handle) : NULL;
    Py_XDECREF(handle);
    if (PyErr_Occurred())
        return NULL;

    /* A launch blocks while the driver's queue is full. */
    texsurf_error err;
    PyThreadState *thread = PyEval_SaveThread();
    texsurf_status status =
        texsurf_kernel_launch(kernel, &shape, args->converted, count, stream, &err);
    PyEval_RestoreThread(thread);
    return none_or_error(status, &err);
}

static PyObject *launch(PyObject *module, PyObject *const *given, Py_ssize_t given_count)
{
    (void)module;
    if (given_count != LAUNCH_PARAMS || !PyTuple_Check(given[ARGUMENTS]))
        return PyErr_Format(PyExc_TypeError, "launch takes the parameters in _native.pyi");
    size_t count = (size_t)PyTuple_Size(given[ARGUMENTS]);
    arguments args = {PyMem_Calloc(count, sizeof *args.converted),
                      PyMem_Calloc(count, sizeof(PyObject *)), Py_None};
    PyObject *result = args.converted && args.kept ? queue(given, count, &args) : PyErr_NoMemory();
    for (size_t index = 0; args.kept && index < count; index++)
        Py_XDECREF(args.kept[index]);
    PyMem_Free(args.converted);
    PyMem_Free(args.kept);
    return result;
}

/* The structs that _calls.py keeps for a resampling. Their memory has no address yet. */
typedef struct prepared {
    texsurf_target target;
    texsurf_extent extent;
    texsurf_source source, coords;
    texsurf_array_desc desc;
    texsurf_sampler sampler;
} prepared;

/* `memory` is an address, and its device or None. This returns the address if it is the host's. */
static void *locate(PyObject *memory, uint64_t *on_device)
{
    PyObject *address = PyTuple_GetItem(memory, 0);
    if (address && PyTuple_GetItem(memory, 1) == Py_None)
        return PyLong_AsVoidPtr(address);
    *on_device = address ? PyLong_AsUnsignedLongLongMask(address) : 0;
    return NULL;
}

static PyObject *resample(PyObject *module, PyObject *const *given, Py_ssize_t given_count)
{
    enum {
        CONTEXT,
        ON_STREAM,
        PREPARED,
        RESAMPLING,
        TARGET,
        SOURCE,
        COORDS,
        RESAMPLE_PARAMS
    };
    (void)module;
    if (given_count != RESAMPLE_PARAMS)
        return PyErr_Format(PyExc_TypeError, "resample takes the parameters in _native.pyi");
    void *pointers[TARGET];
    for (int i = 0; i < TARGET; i++)
        pointers[i] = PyLong_AsVoidPtr(given[i]);
    if (PyErr_Occurred())
        return NULL;

    /* These are copies, since other threads may make the same call. */
    prepared call = *(const prepared *)pointers[PREPARED];
    texsurf_resampling resampling = *(const texsurf_resampling *)pointers[RESAMPLING];
    call.target.host = locate(given[TARGET], &call.target.device);
    call.source.host = locate(given[SOURCE], &call.source.device);
    if (given[COORDS] != Py_None) {
        call.coords.host = locate(given[COORDS], &call.coords.device);
        resampling.coords = &call.coords;
    }
    if (PyErr_Occurred())
        return NULL;

    texsurf_error err;
    PyThreadState *thread = PyEval_SaveThread();
    texsurf_status status =
        texsurf_memory_resample(pointers[CONTEXT], &call.target, &call.extent, &call.source,
                                &call.desc, &call.sampler, &resampling, pointers[ON_STREAM], &err);
    PyEval_RestoreThread(thread);
    return none_or_error(status, &err);
}

PyMODINIT_FUNC PyInit__native(void)
{
    static PyMethodDef functions[] = {
        {"export_tensor", export_tensor, METH_VARARGS, NULL},
        {"find_tensor", find_tensor, METH_O, NULL},
        {"launch", (PyCFunction)(void (*)(void))launch, METH_FASTCALL, NULL},
        {"resample", (PyCFunction)(void (*)(void))resample, METH_FASTCALL, NULL},
        {0},
    };
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "_native",
                                 .m_methods = functions};
    return PyModule_Create(&module);
}
