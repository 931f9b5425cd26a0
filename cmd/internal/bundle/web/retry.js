// Tries again what failed for want of a network.

// nextTry waits longer after each failure, up to a minute, but not once the browser is online again.
export function nextTry(failures) {
  return new Promise((resolve) => {
    setTimeout(resolve, Math.min(500 * 2 ** failures, 60_000));
    addEventListener("online", resolve, { once: true });
  });
}

// untilDownloaded repeats a task while it fails to get a file, and shows why it waits.
export async function untilDownloaded(task, show) {
  for (let failures = 1; ; failures++) {
    try {
      return await task();
    } catch (error) {
      if (error.name !== "NetworkError") throw error;
      show(`${error.message}. Trying again… If this lasts, reload the page.`);
      await nextTry(failures);
    }
  }
}
