/**
 * Wraps `update`, which reads the page's inputs and draws the service's answer.
 *
 * One run is in flight at a time, and calls made meanwhile become one more run. So replies never
 * land out of order, and fast typing cannot flood the service. Failures are shown in `problem`.
 */
export function refresher(problem, update) {
  let isRunning = false;
  let isStale = false;
  return async () => {
    isStale = true;
    if (isRunning) return;
    isRunning = true;
    while (isStale) {
      isStale = false;
      try {
        await update();
        problem.hidden = true;
      } catch (error) {
        problem.textContent = error.message;
        problem.hidden = false;
      }
    }
    isRunning = false;
  };
}
