package calls

import (
	"regexp"
	"slices"
	"strings"
)

var (
	powerShellToken = regexp.MustCompile(`(?s)<#.*?(?:#>|$)|#[^\n]*|@"[ \t]*\n.*?(?:\n"@|$)|@'[ \t]*\n.*?(?:\n'@|$)|` +
		"\"(?:[^\"`]|`.)*\"?|'[^']*'?|`\n|" + `\|\||&&|\d?>>?(?:&\d)?|[\n;|&(){}=]|(?:\$\{[\w:]+\}|[^\s;|&(){}="'` + "`" + `>])+`)
	batchToken = regexp.MustCompile(`(?im)^[ \t]*(?:@?rem\b|::).*|"[^"\n]*"?|\^\n|\|\||&&|\d?>>?(?:&\d)?|[\n|&()]|[^\s|&()"^>]+`)
	variable   = regexp.MustCompile(`\$\{[\w:]+\}|\$[\w:?]+|%\w+%`)
)

// windowsScript reads PowerShell, or a batch file, as words, statements and blocks in braces.
type windowsScript struct {
	*Reader
	language  Language
	text      Text
	marks     marks
	variables map[string]string
	open      []windowsLevel
	// ignored counts the braces below maxBlockDepth.
	ignored int
	// words are the present command's, and head is the start of the present statement.
	words, head []string
	// start is the statement's offset, and first its first item in the open block.
	start, first  int
	number, began int
	parentheses   int
	// isText is set where the words begin with a string that no & runs.
	isText bool
	// assigned is the variable before a =, and piped the text before a |.
	assigned, piped string
	// closed is the block that has just ended, to which a catch, while or until may belong.
	closed *block
	// labels give the item that follows each label of a batch file, and its offset.
	labels map[string][2]int
}

type windowsLevel struct {
	*block
	// tried is the try block that this one handles.
	tried *block
	// parentheses were open around it.
	parentheses int
}

func (r *Reader) windows(language Language, text Text, at site) {
	root := &block{}
	w := &windowsScript{
		Reader: r, language: language, text: text, marks: marksOf(text.Body), open: []windowsLevel{{block: root}},
		variables: map[string]string{}, labels: map[string][2]int{}, number: 1,
	}
	tokens := powerShellToken
	if language == Batch {
		tokens = batchToken
	}
	end := -1
	for _, found := range tokens.FindAllStringIndex(text.Body, -1) {
		token := text.Body[found[0]:found[1]]
		w.token(token, found[0], found[0] == end)
		w.number += strings.Count(token, "\n")
		if end = found[1]; len(token) == 1 && strings.Contains("\n;|&(){}=>", token) {
			end = -1
		}
	}
	w.endStatement(len(text.Body))
	r.block(root, w.marks, at)
}

var windowsComment = regexp.MustCompile(`(?i)^(#|<#|\s*(@?rem\b|::))`)

func (w *windowsScript) token(token string, offset int, adjoins bool) {
	switch {
	case token == "`\n", token == "^\n", windowsComment.MatchString(token):
	case token == "\n" && (w.parentheses > 0 && w.language == PowerShell || len(w.words) == 0 && w.awaitsBrace()):
		w.endCommand(offset)
	case token == "\n" && w.awaitsBrace():
	case token == "\n", token == ";" && w.parentheses == 0:
		w.endStatement(offset)
	case token == "{" && w.language == PowerShell:
		w.openBlock(offset)
	case token == "}" && w.language == PowerShell:
		w.closeBlock(offset)
	case token == "=" && len(w.words) == 1:
		w.assigned, w.words = strings.ToLower(w.head[len(w.head)-1]), nil
	case token == "|":
		if len(w.words) == 1 {
			w.piped = w.words[0]
		}
		w.endCommand(offset)
	case token == "(", token == ")", token == ";", token == "&", token == "&&", token == "||":
		w.parentheses = max(w.parentheses+strings.Count(token, "(")-strings.Count(token, ")"), 0)
		w.endCommand(offset)
	default:
		w.word(token, offset, adjoins)
	}
}

func (w *windowsScript) word(token string, offset int, adjoins bool) {
	if len(w.head) == 0 {
		w.start, w.first = offset, len(w.open[len(w.open)-1].items)
	}
	if len(w.head) < 4 {
		w.head = append(w.head, strings.ToLower(token))
	}
	if len(w.words) == 0 {
		w.began = w.number
		w.isText = w.language == PowerShell && strings.ContainsAny(token[:1], `"'@`) && !strings.HasSuffix(strings.TrimRight(w.text.Body[:offset], " "), "&")
	}
	literal := strings.HasPrefix(token, "'") || strings.HasPrefix(token, "@'")
	if strings.ContainsAny(token[:1], `"'@`) {
		token = strings.Trim(strings.Trim(token, "@"), `"'`)
	}
	if !literal {
		token = variable.ReplaceAllStringFunc(token, func(name string) string {
			if value, set := w.variables[strings.ToLower(name)]; set && w.afford(len(value)) {
				return value
			}
			return Unknown
		})
	}
	if last := len(w.words) - 1; adjoins && last >= 0 && len(w.words[last]) < maxValueSize {
		w.words[last] += token
	} else {
		w.words = append(w.words, token)
	}
}

var blockKinds = map[string]blockKind{
	"while": openLoop, "do": openLoop, "for": listLoop, "foreach": listLoop, "try": triedBlock, "function": functionBlock,
	"start-job": idleBlock, "start-threadjob": idleBlock, "register-scheduledjob": idleBlock, "trap": idleBlock,
}

// awaitsBrace reports whether the statement so far is one whose block may begin on the next line.
func (w *windowsScript) awaitsBrace() bool {
	if w.language != PowerShell || len(w.head) == 0 {
		return false
	}
	kind := blockKinds[w.head[0]]
	return (kind != plainBlock && kind != idleBlock || w.head[0] == "catch") && !w.endsDo()
}

func (w *windowsScript) endsDo() bool {
	return w.closed != nil && w.closed.name == "do" && len(w.head) > 0 && (w.head[0] == "while" || w.head[0] == "until")
}

// enclose moves the open block's items from first on into a new one.
func (w *windowsScript) enclose(inner *block, first int) {
	parent := w.open[len(w.open)-1]
	first = min(first, len(parent.items))
	inner.items = slices.Clone(parent.items[first:])
	parent.items = append(parent.items[:first], item{block: inner})
}

func (w *windowsScript) openBlock(offset int) {
	if len(w.open) >= maxBlockDepth {
		w.ignored++
		return
	}
	inner := windowsLevel{block: &block{from: w.start}, parentheses: w.parentheses}
	for i, word := range w.head {
		if kind, ok := blockKinds[word]; ok && inner.kind == plainBlock && (kind == idleBlock || i == 0 || w.assigned != "") {
			inner.kind, inner.name = kind, word
		}
	}
	switch {
	case inner.kind == functionBlock && len(w.head) > 1:
		inner.name, w.words = w.head[1], nil
	case len(w.head) > 0 && w.head[0] == "catch":
		inner.tried = w.closed
	}
	w.endCommand(offset)
	if inner.kind == openLoop || inner.kind == functionBlock {
		w.enclose(inner.block, w.first) // a loop's condition is repeated too
	} else {
		w.enclose(inner.block, len(w.open[len(w.open)-1].items))
	}
	w.open, w.head, w.parentheses, w.closed, w.assigned = append(w.open, inner), nil, 0, nil, ""
}

func (w *windowsScript) closeBlock(offset int) {
	if w.endStatement(offset); w.ignored > 0 {
		w.ignored--
	} else if last := len(w.open) - 1; last > 0 {
		w.closed, w.parentheses, w.open = w.open[last].block, w.open[last].parentheses, w.open[:last]
		w.closed.to = offset
	}
}

func (w *windowsScript) endStatement(offset int) {
	if len(w.head) == 0 {
		return
	}
	if w.assigned != "" && len(w.words) == 1 && len(w.head) == 2 && strings.ContainsAny(w.head[1][:1], `"'@`) {
		w.variables[w.assigned], w.words = w.words[0], nil
	}
	w.endCommand(offset)
	switch label, isLabel := strings.CutPrefix(w.head[0], ":"); {
	case w.endsDo():
		w.closed.to = offset
		w.enclose(&block{kind: openLoop, from: w.closed.from, to: offset}, w.first)
	case isLabel:
		w.labels[label] = [2]int{w.first, offset}
	}
	w.head, w.closed, w.assigned, w.piped, w.parentheses = nil, nil, "", "", 0
}

var windowsKeywords = []string{"if", "elseif", "while", "until", "do", "return", "not", "!", "-not", "in", "$", "@", "else"}

func (w *windowsScript) endCommand(offset int) {
	words, level, start, piped := w.words, w.open[len(w.open)-1], w.start, w.piped
	w.words = nil
	for len(words) > 0 && slices.Contains(windowsKeywords, strings.ToLower(words[0])) {
		words = words[1:]
	}
	if len(words) == 0 || w.isText {
		return
	}
	line := w.text.line(w.began)
	switch program := programOf(strings.TrimPrefix(words[0], "@")); {
	case program == "throw", program == "exit" && len(words) > 1 && words[1] != "0":
		for _, around := range w.open {
			if around.tried != nil && around.tried.kind == triedBlock {
				around.tried.kind = plainBlock
			}
		}
	case w.language == Batch && len(words) > 1 && strings.EqualFold(words[len(words)-2], "goto"):
		label := strings.ToLower(strings.TrimPrefix(words[len(words)-1], ":"))
		if back, seen := w.labels[label]; seen {
			delete(w.labels, label)
			w.enclose(&block{kind: openLoop, from: back[1], to: offset}, back[0])
		}
	default:
		level.items = append(level.items, item{line: line, read: func(at site) {
			w.windowsCommand(program, words, piped, at.with(w.marks.query(start, offset)))
		}})
	}
}

// parameter is the value of a cmdlet's parameter, or empty.
func parameter(words []string, names ...string) string {
	for i, word := range words[:len(words)-1] {
		if slices.Contains(names, strings.ToLower(word)) {
			return words[i+1]
		}
	}
	return ""
}

func (w *windowsScript) windowsCommand(program string, words []string, piped string, at site) {
	has := func(flag string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, flag) })
	}
	if action := strings.ToLower(parameter(words, "-erroraction", "-ea")); action == "silentlycontinue" || action == "ignore" {
		at = at.with(Tolerated)
	}
	subject := parameter(words, "-path", "-filepath", "-literalpath")
	if subject == "" && len(words) > 1 {
		subject = words[1]
	}
	switch program {
	case "set-content", "add-content", "out-file":
		w.Write(subject, at.text(piped+parameter(words, "-value")))
	case "start-process":
		if has("-wait") {
			w.command(append([]string{subject}, strings.Fields(parameter(words, "-argumentlist", "-args"))...), nil, at)
		}
	default:
		w.command(words, nil, at)
	}
}
