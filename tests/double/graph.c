/* Graphs, which hold nothing but user objects. */
#include "double/books.h"

enum {
    MAX_USER_OBJECTS = 64
};

struct CUuserObject_st {
    unsigned references;
    CUhostFn destructor;
    void *data;
};

struct CUgraph_st {
    unsigned count;
    CUuserObject objects[MAX_USER_OBJECTS];
};

CUgraph open_graph(void)
{
    return allocate(sizeof(struct CUgraph_st));
}

static void drop(CUuserObject object)
{
    if (--object->references > 0)
        return;
    object->destructor(object->data);
    free(object);
}

void close_graph(CUgraph graph)
{
    for (unsigned i = 0; i < graph->count; i++)
        drop(graph->objects[i]);
    free(graph);
}

CUgraph keep_graph_if_it_holds_objects(CUgraph graph)
{
    if (graph->count > 0)
        return graph;
    close_graph(graph);
    return NULL;
}

CUresult cuGraphDestroy(CUgraph hGraph)
{
    CALL(STARTED | UNDOES);
    if (hGraph)
        close_graph(hGraph);
    return this_call.outcome;
}

CUresult cuUserObjectCreate(CUuserObject *object_out, void *ptr, CUhostFn destroy,
                            unsigned initialRefcount, unsigned flags)
{
    CALL(STARTED);
    if (flags != CU_USER_OBJECT_NO_DESTRUCTOR_SYNC || initialRefcount != 1)
        return mistake("other flags, or several references");
    *object_out = allocate(sizeof **object_out);
    **object_out = (struct CUuserObject_st){1, destroy, ptr};
    return CUDA_SUCCESS;
}

CUresult cuUserObjectRelease(CUuserObject object, unsigned count)
{
    CALL(STARTED | UNDOES);
    if (count != 1)
        return mistake("several references");
    drop(object);
    return this_call.outcome;
}

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned count, unsigned flags)
{
    CALL(STARTED);
    if (count != 1 || flags || graph->count == MAX_USER_OBJECTS)
        return mistake("flags, or more references than the double takes");
    object->references++;
    graph->objects[graph->count++] = object;
    return CUDA_SUCCESS;
}
