add_library(agfx_reflect OBJECT
    bindings.c edit.c error.c extents.c grammar.c graph.c image_formats.c interface.c logger.c module.c origins.c
    places.c point_size.c push_block.c reflect.c trace.c types.c value.c verify.c watch.c)
