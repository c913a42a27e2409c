package cloudinit

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Judge turns the report on an instance into passed, degraded, failed, unsupported, or a pending finding.
func Judge(r Report, instance string) Finding { return Allowances{}.Judge(r, instance) }

// Judge is the package's Judge, under a policy that makes these allowances.
func (a Allowances) Judge(r Report, instance string) Finding {
	f := a.judgeBoot(r, instance)
	output := r.Tail
	if !f.Pending() && f.Outcome != fleet.Failed && r.Ready != "" {
		switch {
		case r.Ready != ReadyPassed:
			f = evidence(notReady, "", "ready_command exited "+r.ReadyExit)
			if len(r.ReadyOutput) > 0 {
				output = slices.Concat(r.Tail, []string{"--- ready_command ---"}, r.ReadyOutput)
			}
		case f.Outcome == fleet.Unsupported:
			f = Finding{Outcome: fleet.Passed}
		}
	}
	if f.Outcome != fleet.Passed {
		f.Tail = cleanTail(output)
	}
	f.LaterBoot = r.LaterBoot
	if seconds, err := strconv.ParseUint(r.BootSeconds, 10, 32); err == nil {
		f.BootTime = time.Duration(seconds) * time.Second
	}
	return f
}

func (a Allowances) judgeBoot(r Report, instance string) Finding {
	switch r.State {
	case Finished:
		r = a.apply(r).withoutRefusedSuccess()
		if r.Platform == Windows {
			return withCloudFormation(r, judgeWindows(r))
		}
		return withCloudFormation(r, judgeFinished(r, instance))
	case Absent:
		return withCloudFormation(r.withoutRefusedSuccess(), noAgent.finding())
	case Disabled:
		return agentDisabled.finding()
	case Crashed:
		return evidence(crashed, "", r.Warnings...)
	case NotStarted:
		return notStarted.finding()
	case Stopping:
		return rebooting.finding()
	case CutShort:
		return cutShort.finding()
	case Running:
		if c, ok := waits[r.WaitsFor]; ok {
			return c.finding()
		}
		return stillRunning.finding()
	}
	return evidence(unknownState, "", r.Errors...)
}

var waits = map[string]cause{
	"cloud-init": waitsForCloudInit, "in-service": waitsForInService, "unit": waitsForUnit, "cfn-init": initUnfinished,
}

func judgeWindows(r Report) Finding {
	if len(r.Errors) > 0 {
		return evidence(launchFailed, "", r.Errors...)
	}
	return Finding{Outcome: fleet.Passed}
}

// judgeFinished looks for the earliest thing that went wrong, as later ones tend to follow from it.
func judgeFinished(r Report, instance string) Finding {
	if strings.HasPrefix(r.Datasource, "DataSourceNone") {
		return noDatasource.finding()
	}
	if r.BootInstance != "" && r.BootInstance != instance {
		return evidence(staleState, "", "cloud-init's instance id is "+r.BootInstance)
	}
	for _, fatal := range fatalWarnings {
		for _, warning := range r.Warnings {
			// A cloud-config of comments alone fails to merge too, but nothing is lost.
			if fatal.pattern.MatchString(warning) && !strings.HasSuffix(warning, ": empty cloud config") {
				return evidence(fatal.cause, fatal.module, warning)
			}
		}
	}
	if i := slices.IndexFunc(r.Parts, r.ignores); i >= 0 {
		return evidence(userDataUnrecognised, "", "a part was read as "+r.Parts[i])
	}
	if f, failed := failedModule(r); failed {
		return f
	}
	switch r.Scripts {
	case ScriptsFailed, ScriptsInterrupted: // a script that fails by itself also fails its module
		return evidence(scriptsInterrupted, userScripts)
	case ScriptsNeverRan:
		return evidence(scriptsNeverRan, userScripts)
	}
	if r.BootInstance == "" {
		return noDatasource.finding()
	}
	return judgeWarnings(r.Warnings)
}

const userScripts = "scripts-user"

// fatalWarnings mean that user data did not run, although cloud-init says "done".
var fatalWarnings = []struct {
	pattern *regexp.Regexp
	cause   cause
	module  string
}{
	{regexp.MustCompile(`^Used fallback datasource`), noDatasource, ""},
	{regexp.MustCompile(`^(Failed fetching userdata|Fetching from .* resulted in)`), userDataNotFetched, ""},
	{regexp.MustCompile(`^Failed loading yaml blob`), invalidCloudConfig, ""},
	{regexp.MustCompile(`^Failed to shellify`), invalidCloudConfig, "runcmd"},
	{regexp.MustCompile(`^(Ignoring jinja template|Cannot render jinja|Failed to render templated|Failed calling handler Jinja)`), invalidTemplate, ""},
	{regexp.MustCompile(`^Failed at merging in cloud config part from [^:]*: `), invalidCloudConfig, ""},
	{regexp.MustCompile(`^Boothooks script .* error`), boothookFailed, ""},
	{regexp.MustCompile(`^Failed (decompressing payload|calling handler)`), userDataIgnored, ""},
}

// HandledTypes are the content types of user data that cloud-init acts on.
var HandledTypes = []string{
	"text/cloud-boothook", "text/cloud-config", "text/cloud-config-archive", "text/cloud-config-jsonp",
	"text/jinja2", "text/part-handler", "text/upstart-job", "text/x-include-once-url", "text/x-include-url",
	"text/x-shellscript", "text/x-shellscript-per-boot", "text/x-shellscript-per-instance", "text/x-shellscript-per-once",
}

// ForAnotherReader reports whether a part's type says that it is not meant for cloud-init, as with
// EKS's application/node.eks.aws.
func ForAnotherReader(contentType string) bool {
	return strings.HasPrefix(contentType, "application/") &&
		!slices.Contains([]string{"application/octet-stream", "application/x-sh", "application/x-shellscript"}, contentType)
}

func (r Report) ignores(contentType string) bool {
	if slices.Contains(HandledTypes, contentType) || ForAnotherReader(contentType) {
		return false
	}
	// A part handler can claim any type, so then only cloud-init's own complaint counts.
	return !slices.Contains(r.Parts, "text/part-handler") || slices.ContainsFunc(r.Warnings, func(w string) bool {
		return strings.HasPrefix(w, "Unhandled ") && strings.Contains(w, "("+contentType+")")
	})
}

var (
	moduleInError     = regexp.MustCompile(`^\(u?'([\w-]{1,40})',`)
	moduleInWarning   = regexp.MustCompile(`^Running module ([\w-]{1,40}) (?:.* )?failed$`)
	moduleInComplaint = regexp.MustCompile(`^Failed to run module ([\w-]{1,40}) `)
	scriptFaults      = map[string]cause{"blank-before-shebang": blankBeforeShebang, "no-shebang": noShebang, "no-interpreter": noInterpreter}
)

// moduleNamed is the module that an error or a warning names, or else empty.
func moduleNamed(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return moduleName(match[1])
	}
	return ""
}

// moduleName gives one spelling, as cloud-init's changed in 23.4.
func moduleName(name string) string { return strings.ReplaceAll(name, "_", "-") }

func runsScripts(module string) bool { return strings.HasPrefix(module, "scripts-") }

// failedModule reads this boot's errors and then the log, as a later boot's result forgets the first's.
func failedModule(r Report) (Finding, bool) {
	var module string
	detail := r.Errors
	if len(r.Errors) > 0 {
		module = moduleNamed(moduleInError, r.Errors[0])
	} else if i := slices.IndexFunc(r.Warnings, moduleInWarning.MatchString); i >= 0 {
		module, detail = moduleNamed(moduleInWarning, r.Warnings[i]), r.Warnings[i:i+1]
	} else {
		return Finding{}, false
	}

	if c, ok := scriptFaults[r.ScriptFault]; ok && module == userScripts {
		return evidence(c, module, detail...), true
	}
	if module == "runcmd" { // it only turns the list into a script, which scripts-user runs
		return evidence(invalidCloudConfig, module, detail...), true
	}
	if module == userScripts {
		return evidence(scriptFailed, module, detail...), true
	}
	if runsScripts(module) || module == "bootcmd" {
		return evidence(otherScriptFailed, module, detail...), true
	}
	return evidence(moduleFailed, module, detail...), true
}

var schemaPattern = regexp.MustCompile(`^(Invalid (cloud-)?config|cloud-config failed schema)`)

func judgeWarnings(warnings []string) Finding {
	// The parts' types have been judged already: what is left unhandled is meant for another reader.
	warnings = slices.DeleteFunc(slices.Clone(warnings), func(w string) bool { return w == excusedWarning || strings.HasPrefix(w, "Unhandled ") })
	switch {
	case slices.ContainsFunc(warnings, schemaPattern.MatchString):
		return evidence(schemaWarning, "", warnings...)
	case len(warnings) > 0:
		return evidence(otherWarning, "", warnings...)
	}
	return Finding{Outcome: fleet.Passed}
}

func evidence(c cause, module string, detail ...string) Finding {
	f := c.finding()
	f.Module, f.Detail = module, cleanDetail(detail)
	return f
}
