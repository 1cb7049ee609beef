/* Files made from the tables that the parser reads, so that they cannot drift from it. All go to
 * standard output. */
#ifndef LOBECL_CLI_GENERATE_H
#define LOBECL_CLI_GENERATE_H

void print_man_page(void);
void print_bash_completion(void);
void print_zsh_completion(void);

#endif
