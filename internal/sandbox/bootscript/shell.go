package bootscript

import (
	"cmp"
	"slices"
	"strings"
)

// command is a simple command, or a compound one around others.
type command struct {
	words []string
	// inner is a compound command's body, or what a simple one substitutes.
	inner []*command
	// input is its here-document, and output the file that it is redirected to.
	input  *string
	output string
	// defines names the function that inner is the body of.
	defines string
	// tested marks an if's condition.
	loops, tested, background bool
	// orElse follows ||.
	orElse *command
}

// target is the file that cat or tee writes.
func (c *command) target() string {
	if name, args := program(c.words); name == "tee" && len(args) > 0 {
		return args[len(args)-1]
	}
	return c.output
}

func (c *command) mentions(text string) bool {
	return slices.ContainsFunc(c.words, func(word string) bool { return strings.Contains(word, text) }) ||
		slices.ContainsFunc(c.inner, func(inner *command) bool { return inner.mentions(text) })
}

// parser reads as much of the shell's grammar as tells which commands run, and whether their failure counts.
type parser struct {
	tokens []*token
	depth  int
}

func parseShell(script string) []*command {
	return (&parser{tokens: (&lexer{rest: strings.ReplaceAll(script, "\r\n", "\n")}).tokens("")}).list()
}

func (p *parser) at(texts ...string) bool {
	return len(p.tokens) > 0 && !p.tokens[0].quoted && slices.Contains(texts, p.tokens[0].text)
}

func (p *parser) take(texts ...string) bool {
	found := p.at(texts...)
	if found {
		p.tokens = p.tokens[1:]
	}
	return found
}

// list reads commands up to and including one of the closing words.
func (p *parser) list(closers ...string) []*command {
	var commands []*command
	for len(p.tokens) > 0 && !p.take(closers...) {
		if !p.take("\n", ";", "&", ")", "do", "else") {
			commands = append(commands, p.chain())
		}
	}
	return commands
}

// chain reads commands joined by |, && and ||.
func (p *parser) chain() *command {
	c := &command{inner: []*command{p.command()}}
	for p.at("|", "&&", "||") {
		alternative := p.at("||")
		p.tokens = p.tokens[1:]
		p.skipBlankLines()
		if next := p.command(); alternative {
			c.orElse = next
			c = &command{inner: []*command{c}}
		} else {
			c.inner = append(c.inner, next)
		}
	}
	c.background = p.take("&")
	return c
}

func (p *parser) skipBlankLines() {
	for p.at("\n") {
		p.tokens = p.tokens[1:]
	}
}

func (p *parser) command() *command {
	c := &command{}
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.depth > maxDepth:
		p.tokens = nil
	case p.take("while", "until"):
		c.loops, c.inner = true, append([]*command{{tested: true, inner: p.list("do")}}, p.list("done")...)
	case p.take("for"):
		c.loops, c.inner = true, p.list("done")
	case p.take("if"):
		c.inner = append([]*command{{tested: true, inner: p.list("then")}}, p.list("fi")...)
	case p.take("elif"):
		return &command{tested: true, inner: p.list("then")}
	case p.take("case"):
		c.inner = p.list("esac")
	case p.take("{"):
		c.inner = p.list("}")
	case p.take("("):
		c.inner = p.list(")")
	case p.take("function"), len(p.tokens) > 2 && p.tokens[1].is("(") && p.tokens[2].is(")") && !strings.Contains(p.tokens[0].text, "="):
		return p.function()
	}
	p.words(c)
	return c
}

func (p *parser) function() *command {
	if len(p.tokens) == 0 {
		return &command{}
	}
	name := p.tokens[0].text
	p.tokens = p.tokens[1:]
	p.take("(")
	p.take(")")
	p.skipBlankLines()
	return &command{defines: name, inner: []*command{p.command()}}
}

// words reads a command's words and redirections.
func (p *parser) words(c *command) {
	for len(p.tokens) > 0 && !p.at("\n", ";", "&", "|", "&&", "||", "(", ")") {
		next := p.tokens[0]
		p.tokens = p.tokens[1:]
		switch {
		case next.document != nil:
			c.input = next.document
		case next.is(">") && len(p.tokens) > 0 && !p.at("("):
			c.output, p.tokens = cmp.Or(c.output, p.tokens[0].text), p.tokens[1:]
		default:
			c.words = append(c.words, next.text)
			c.inner = append(c.inner, (&parser{next.substituted, p.depth}).list()...)
		}
	}
}
