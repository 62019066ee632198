package toolrun

import "context"

// NoCulprit is what an attempt returns when it has settled all of its jobs.
const NoCulprit = -1

// AroundCulprits has every job settled. An attempt gives some jobs to the tool in one module. It either
// settles them all, or only the one at which the tool stopped, and then returns that one's index.
//
// A tool that fails leaves no output, but it takes the functions in order. So the work goes on
// after the culprit, and all that came before a culprit are attempted together at the end. However
// many fail, few functions are processed more than twice.
func AroundCulprits[Job any](ctx context.Context, jobs []Job, attempt func(context.Context, []Job) (int, error)) error {
	const leastWindow = 48
	var passed []Job
	for window := len(jobs); len(jobs) > 0; {
		head := jobs[:min(window, len(jobs))]
		culprit, err := attempt(ctx, head)
		if err != nil {
			return err
		}
		if culprit == NoCulprit {
			jobs = jobs[len(head):]
			window *= 2
			continue
		}
		passed = append(passed, head[:culprit]...)
		jobs = jobs[culprit+1:]
		// Where failures are dense, do not parse the whole rest for each.
		window = max(leastWindow, 4*culprit)
	}
	if len(passed) == 0 {
		return nil
	}
	return AroundCulprits(ctx, passed, attempt)
}

// InHalves calls do for each half of the jobs. It is the way to a culprit that the tool does not name.
func InHalves[Job any](ctx context.Context, jobs []Job, do func(context.Context, []Job) error) error {
	half := len(jobs) / 2
	if err := do(ctx, jobs[:half:half]); err != nil {
		return err
	}
	return do(ctx, jobs[half:])
}
