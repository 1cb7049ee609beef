/* GLib does not build without gettext, but lobecl has no translations. With these macros, every
 * message stays in English. */
#define gettext(text) ((char *)(text))
#define dgettext(domain, text) ((char *)(text))
#define dcgettext(domain, text, category) ((char *)(text))
#define dngettext(domain, one, many, count) ((char *)((count) == 1 ? (one) : (many)))
#define textdomain(domain) "messages"
#define bindtextdomain(domain, folder) ((void)(folder))
#define bind_textdomain_codeset(domain, encoding) (encoding)
#define LC_MESSAGES 1729 /* as in GNU gettext, since Windows lacks it */
