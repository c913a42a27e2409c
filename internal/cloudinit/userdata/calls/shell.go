package calls

import (
	"errors"
	"io"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// shell reads one shell script.
type shell struct {
	*Reader
	text      Text
	marks     marks
	variables map[string]string
	// retries says of each function whether it repeats something.
	retries map[string]bool
	// jobs are the steps in the background, which count if the script waits for them.
	jobs [][]Step
	// awaited counts the jobs that a bare wait has taken, and pids gives the job whose $! a variable holds.
	awaited int
	pids    map[string]int
	watch   signalWatch
}

func (r *Reader) shell(text Text, at site) {
	s := &shell{Reader: r, text: text, marks: marksOf(text.Body), variables: map[string]string{}, retries: map[string]bool{}, pids: map[string]int{}}
	s.watch.errexit = shebangErrexit.MatchString(text.Body)
	done, failed := 0, false
	for statement, err := range syntax.NewParser().StmtsSeq(shallow{strings.NewReader(text.Body)}) {
		// The parser may yield again after an error, and would panic if the loop had ended.
		if failed = failed || err != nil; failed {
			continue
		}
		s.statement(statement, at)
		if at.steps == &r.steps && r.nesting == 1 {
			s.watchSignals(statement)
		}
		done = min(int(statement.End().Offset()), len(text.Body))
	}
	if failed {
		// The parser is stricter than bash, and a template's text may have holes. The rest is read by its lines.
		s.loosely(done, at)
	}
}

// shallow ends the input once the parser, which recurses without limit, is absurdly deep.
type shallow struct{ io.Reader }

func (s shallow) Read(buffer []byte) (int, error) {
	const maxFrames = 2000
	if runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errors.New("nested too deeply")
	}
	return s.Reader.Read(buffer)
}

var (
	unquote      = strings.NewReplacer(`"`, "", "'", "")
	looseLoop    = regexp.MustCompile(`^\s*(while|until)\s`)
	looseDone    = regexp.MustCompile(`(^|;)\s*done\b`)
	looseSkipped = regexp.MustCompile(`^\s*(#|echo\s)|[^&]&\s*$`)
	looseGuard   = regexp.MustCompile(`\|\|\s*(true|:)`)
	looseHeredoc = regexp.MustCompile(`(?:^|[^<])<<-?\s*\\?["']?([A-Za-z_]\w*)`)
	looseBreak   = regexp.MustCompile("[;|&()`]|\\b(if|then|else|do|while|until)\\s")
)

// loosely reads the text from an offset on without parsing it.
func (s *shell) loosely(offset int, at site) {
	number := strings.Count(s.text.Body[:offset], "\n")
	var looping Manner
	var joined strings.Builder
	until := ""
	for line := range strings.Lines(s.text.Body[offset:]) {
		number++
		start, continued := strings.CutSuffix(line, "\\\n")
		if joined.WriteString(start); continued {
			continue
		}
		line = joined.String()
		joined.Reset()
		if until != "" || looseSkipped.MatchString(line) {
			if strings.TrimSpace(line) == until {
				until = ""
			}
			continue
		}
		if match := looseHeredoc.FindStringSubmatch(line); match != nil {
			until = match[1]
		}
		if looseLoop.MatchString(line) {
			looping = Awaited | marksOf(line).state(0, len(line))
		}
		here := site{at.steps, at.how | looping, s.text.line(number)}
		if looseGuard.MatchString(line) {
			here.how |= Tolerated
		}
		for _, command := range looseBreak.Split(line, -1) {
			s.command(strings.Fields(unquote.Replace(command)), nil, here)
		}
		if looseDone.MatchString(line) {
			looping = 0
		}
	}
}

func (s *shell) statements(list []*syntax.Stmt, at site) {
	for _, statement := range list {
		s.statement(statement, at)
	}
}

func (s *shell) statement(statement *syntax.Stmt, at site) { s.piped(statement, nil, at) }

// piped reads a statement with its input, and returns its output where that is written out.
func (s *shell) piped(statement *syntax.Stmt, input *Text, at site) *Text {
	at.line = s.text.line(int(statement.Pos().Line()))
	if statement.Background || statement.Coprocess {
		var steps []Step
		at.steps = &steps
		defer func() { s.pids["!"], s.jobs = len(s.jobs), append(s.jobs, steps) }()
	}
	for _, redirect := range statement.Redirs {
		input = s.redirected(redirect, input, at)
	}
	var output *Text
	switch command := statement.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		output = s.call(command, input, at)
	case *syntax.BinaryCmd:
		output = s.binary(command, input, at)
	case *syntax.IfClause:
		s.branches(command, at)
	case *syntax.WhileClause:
		at = at.with(s.polling(command, !readsLines(command.Cond)))
		s.statements(command.Cond, at)
		s.statements(command.Do, at)
	case *syntax.ForClause:
		s.within(command.Loop, at)
		s.statements(command.Do, at.with(s.polling(command, false)))
	case *syntax.FuncDecl:
		s.function(command)
	case *syntax.DeclClause:
		s.assign(command.Args, at)
	case *syntax.CoprocClause:
	default:
		s.within(command, at)
	}
	for _, redirect := range statement.Redirs {
		toFile := redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut
		if toFile && output != nil && (redirect.N == nil || redirect.N.Value == "1") {
			s.Write(s.word(redirect.Word), *output)
			output = nil
		}
	}
	return output
}

// within reads the statements that lie in any other node, such as a command substitution.
func (s *shell) within(node syntax.Node, at site) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		statement, isStatement := inner.(*syntax.Stmt)
		if isStatement {
			s.statement(statement, at)
		}
		return !isStatement
	})
}

func (s *shell) redirected(redirect *syntax.Redirect, input *Text, at site) *Text {
	switch {
	case redirect.Hdoc != nil:
		s.within(redirect.Hdoc, at)
		first := int(redirect.Hdoc.Pos().Line())
		return &Text{s.document(redirect), func(n int) int { return s.text.line(first + n - 1) }}
	case redirect.Op == syntax.WordHdoc:
		input = new(at.text(s.word(redirect.Word)))
	}
	if redirect.Word != nil {
		s.within(redirect.Word, at)
	}
	return input
}

func (s *shell) binary(command *syntax.BinaryCmd, input *Text, at site) *Text {
	switch command.Op {
	case syntax.Pipe, syntax.PipeAll:
		left := at
		if at.how&Tolerated == 0 && s.checksHealth(command.Y) {
			left = at.with(Awaited)
		}
		return s.piped(command.Y, s.piped(command.X, input, left), at)
	case syntax.OrStmt:
		if s.harmless(command.Y) {
			s.statement(command.X, at.with(Tolerated))
			s.statement(command.Y, at)
			return nil
		}
	}
	s.statement(command.X, at)
	s.statement(command.Y, at)
	return nil
}

var goodHealth = regexp.MustCompile(`InService|\bhealthy`)

func (s *shell) checksHealth(statement *syntax.Stmt) bool {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 1 && strings.HasSuffix(call.Args[0].Lit(), "grep") && slices.ContainsFunc(s.words(call.Args), goodHealth.MatchString)
}

func (s *shell) branches(clause *syntax.IfClause, at site) {
	for ; clause != nil; clause = clause.Else {
		test := at
		if s.harmless(clause.Then...) && (clause.Else == nil || s.harmless(clause.Else.Then...)) {
			test = at.with(Tolerated)
		}
		s.statements(clause.Cond, test)
		s.statements(clause.Then, at)
	}
}

// harmless reports whether statements that handle a failure only make a note of it.
func (s *shell) harmless(statements ...*syntax.Stmt) bool {
	for _, statement := range statements {
		switch command := statement.Cmd.(type) {
		case *syntax.Block:
			if !s.harmless(command.Stmts...) {
				return false
			}
		case *syntax.CallExpr:
			words := s.words(command.Args[:min(len(command.Args), 2)])
			if len(words) == 0 || !slices.Contains(printers, programOf(words[0])) && !carriesOn.MatchString(strings.Join(words, " ")) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

var carriesOn = regexp.MustCompile(`^((exit|return) 0$|(log|warn|info)( |$))`)

func span(node syntax.Node) (from, to int) { return int(node.Pos().Offset()), int(node.End().Offset()) }

// polling is the manner inside a loop. One that goes through a list waits for nothing, unless it sleeps.
func (s *shell) polling(loop syntax.Node, open bool) Manner {
	from, to := span(loop)
	return s.marks.polling(from, to, open)
}

func readsLines(condition []*syntax.Stmt) bool {
	if len(condition) == 0 {
		return false
	}
	call, ok := condition[0].Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == "read"
}

func (s *shell) function(declared *syntax.FuncDecl) {
	if declared.Name == nil || declared.Body == nil {
		return
	}
	function := File{Path: pathOf(declared.Name.Value)}
	from, to := span(declared)
	s.retries[declared.Name.Value] = s.marks.polling(from, to, false) != 0
	s.statement(declared.Body, site{steps: &function.Steps, how: s.marks.state(from, to)})
	s.functions = append(s.functions, function)
}

func (s *shell) assign(assignments []*syntax.Assign, at site) {
	for _, assignment := range assignments {
		s.within(assignment, at)
		if assignment.Name == nil || assignment.Value == nil {
			continue
		}
		name := assignment.Name.Value
		s.variables[name] = s.word(assignment.Value)
		if parameterOf(assignment.Value) == "!" && len(s.jobs) > 0 {
			s.pids[name] = len(s.jobs) - 1
		}
	}
}

func (s *shell) call(call *syntax.CallExpr, input *Text, at site) *Text {
	s.assign(call.Assigns, at)
	for _, argument := range call.Args {
		s.within(argument, at)
	}
	all := s.words(call.Args)
	words := unwrap(all)
	if len(words) == 0 {
		return nil
	}
	program, arguments := programOf(words[0]), words[1:]
	switch program {
	case "cat":
		return input
	case "echo", "printf":
		arguments = slices.DeleteFunc(arguments, func(word string) bool { return word == "-e" || word == "-n" || word == `%s\n` })
		return new(at.text(strings.ReplaceAll(strings.Join(arguments, " "), `\n`, "\n")))
	case "tee":
		if input != nil && len(arguments) > 0 {
			s.Write(arguments[len(arguments)-1], *input)
		}
		return input
	case "wait":
		s.await(call.Args[1:], at)
	case "trap":
		if len(arguments) > 1 && (slices.Contains(arguments[1:], "EXIT") || slices.Contains(arguments[1:], "0")) {
			s.read(Shell, at.text(arguments[0]), at)
		}
	default:
		s.command(words, input, at.with(s.marks.query(span(call))))
		if retries, isFunction := s.retries[words[0]]; isFunction && !carriesOn.MatchString(program) {
			s.handedOver(arguments, retries, at)
		}
	}
	return nil
}

// handedOver reads the command in a call such as `retry 5 aws ...`.
func (s *shell) handedOver(arguments []string, retries bool, at site) {
	if retries {
		at = at.with(Awaited)
	}
	if words := unwrap(append([]string{"env"}, arguments...)); len(words) == 1 && retries {
		s.read(Shell, at.text(words[0]), at)
	} else {
		s.command(words, nil, at)
	}
}

// await brings in the jobs that a wait names: all of them if it names none.
func (s *shell) await(arguments []*syntax.Word, at site) {
	if len(arguments) == 0 {
		for _, steps := range s.jobs[s.awaited:] {
			*at.steps = append(*at.steps, steps...)
		}
		s.awaited = len(s.jobs)
	}
	for _, argument := range arguments {
		if i, started := s.pids[parameterOf(argument)]; started {
			*at.steps, s.jobs[i] = append(*at.steps, s.jobs[i]...), nil
		}
	}
}
