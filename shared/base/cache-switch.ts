// This imports nothing, since the command asks it before anything else is loaded.

export type Environment = Readonly<Record<string, string | undefined>>;

export function isCacheOff({ OBSX_NO_CACHE }: Environment): boolean {
  return !!OBSX_NO_CACHE && OBSX_NO_CACHE !== '0';
}
