#include "core/binary/cubin.h"

#include "core/ptx/names.h"

#include <elf.h>

/* A kernel's section ".nv.info.SYMBOL" is a list of these. */
typedef struct attribute {
    uint8_t form;
    uint8_t name;
    uint16_t value; /* In the sized form, the bytes that follow. */
} attribute;

enum {
    FORM_SIZED = 4,
    REQUIRED_BLOCK = 0x10,
    /* In a symbol's st_other. Dynamic shared memory is declared extern, and defined nowhere. */
    SPACE_MASK = 0xE0,
    SHARED_SPACE = 0x40
};

static bool read_header(txs_bytes cubin, Elf64_Ehdr *header)
{
    return txs_bytes_read(&cubin, header, sizeof *header) &&
           header->e_shentsize == sizeof(Elf64_Shdr);
}

static bool read_section(txs_bytes cubin, uint32_t index, Elf64_Shdr *section)
{
    Elf64_Ehdr header;
    if (!read_header(cubin, &header) || index >= header.e_shnum)
        return false;
    txs_bytes row =
        txs_bytes_part(cubin, header.e_shoff + index * sizeof *section, sizeof *section);
    return txs_bytes_read(&row, section, sizeof *section);
}

static txs_bytes content_of(txs_bytes cubin, const Elf64_Shdr *section)
{
    return txs_bytes_part(cubin, section->sh_offset, section->sh_size);
}

static const char *string_at(txs_bytes cubin, uint32_t table, uint32_t offset)
{
    Elf64_Shdr section;
    if (!read_section(cubin, table, &section))
        return "";
    txs_bytes strings = content_of(cubin, &section);
    return offset < strings.size && strings.data[strings.size - 1] == '\0'
               ? (const char *)strings.data + offset
               : "";
}

static txs_bytes find_attributes(txs_bytes cubin, const char *symbol)
{
    static const char prefix[] = ".nv.info.";
    Elf64_Ehdr header;
    Elf64_Shdr section;
    for (uint32_t i = 0; read_header(cubin, &header) && read_section(cubin, i, &section); i++) {
        const char *name = string_at(cubin, header.e_shstrndx, section.sh_name);
        if (strncmp(name, prefix, strlen(prefix)) == 0 &&
            strcmp(name + strlen(prefix), symbol) == 0)
            return content_of(cubin, &section);
    }
    return (txs_bytes){0};
}

void txs_cubin_get_required_block(txs_bytes cubin, const char *symbol, uint32_t block[3])
{
    txs_bytes list = find_attributes(cubin, symbol);
    attribute next;
    txs_bytes value;
    while (txs_bytes_read(&list, &next, sizeof next) &&
           txs_bytes_take(&list, next.form == FORM_SIZED ? next.value : 0, &value)) {
        if (next.name == REQUIRED_BLOCK)
            txs_bytes_read(&value, block, 3 * sizeof *block);
    }
}

texsurf_status txs_cubin_check_linked(txs_bytes cubin, texsurf_error *err)
{
    Elf64_Ehdr header;
    if (!read_header(cubin, &header) || header.e_type != ET_REL)
        return TEXSURF_OK;
    Elf64_Shdr section = {0};
    for (uint32_t i = 0; section.sh_type != SHT_SYMTAB; i++) {
        if (!read_section(cubin, i, &section))
            return TEXSURF_OK;
    }

    txs_bytes table = content_of(cubin, &section);
    for (Elf64_Sym symbol; txs_bytes_read(&table, &symbol, sizeof symbol);) {
        if (symbol.st_shndx != SHN_UNDEF || ELF64_ST_BIND(symbol.st_info) != STB_GLOBAL ||
            (symbol.st_other & SPACE_MASK) == SHARED_SPACE)
            continue;
        const char *name = string_at(cubin, section.sh_link, symbol.st_name);
        if (*name && !txs_is_system_call(name, strnlen(name, TXS_MAX_NAME)))
            return txs_fail_unlinked(name, err);
    }
    return TEXSURF_OK;
}
