import markdownIt from "markdown-it";

/** Without images, and with links only to the web, no text can make a request or run a script. */
export const parser = markdownIt({ linkify: true, breaks: true }).disable("image");
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
parser.validateLink = (address) => /^(https?:\/\/|mailto:)/i.test(address);
