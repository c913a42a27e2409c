package scenarios

import "testing"

// The module does not grant this, and the sandbox's roles have all that is not denied.
const withoutFunctionReads = "deny: {actions: ['lambda:GetFunction']}"

func TestAnAttributeThatCannotBeReadBlocksBeforeItWedgesTheStack(t *testing.T) {
	w := story(t, web("function-arn"))
	w.do(withoutFunctionReads)
	w.wantWarning("web", "unreadable-attribute", "would block")
	w.publish(newImage)
	w.runTo("00:30")
	w.wantPhase("web", blocked, "unreadable-attribute", "Hook.Arn", "service role", "lambda:GetFunction", "attribute_reads")
	w.runTo("02:00")
	w.wantUntouched("web")
	w.wantEvents("web", "blocked")
}

func TestAnAcceptedAttributeThatIsNotGrantedFailsTheUpdateAndItsRollback(t *testing.T) {
	w := story(t, web("function-arn"), prod("accept: [unreadable-attribute]"))
	w.do(withoutFunctionReads)
	w.publish(newImage)
	w.runTo("02:00")
	want(w, "the stack's status", w.Stacks.Stack("web").Status, "UPDATE_ROLLBACK_FAILED")
	w.wantPhase("web", failed, "lambda:GetFunction", "continue-update-rollback")
	w.wantQuarantined()
}

func TestAStackWhoseAttributesCanBeReadRolls(t *testing.T) {
	each(t, map[string]struct{ text, step string }{
		"granted by the module": {web("log-group-arn"), withoutFunctionReads},
		"by its service role":   {"stacks: {web: {template: function-arn, role: 'arn:aws:iam::123456789012:role/deployer'}}", withoutFunctionReads},
		"granted and accepted":  {"{" + web("function-arn") + ", " + prod("accept: [unreadable-attribute]") + "}", ""},
	}, func(t *testing.T, c struct{ text, step string }) {
		w := newWorld(t, c.text)
		if c.step != "" {
			w.do("%s", c.step)
		}
		w.publish(newImage)
		w.runTo("03:00")
		w.wantCurrent("web", newImage)
	})
}
