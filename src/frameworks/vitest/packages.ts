const FRAMEWORK = /node_modules[\\/](@vitest|vitest|vite|vite-node|chai|tinyspy|tinypool)[\\/]/;

/** Takes a path, a URL or a line of a stack. */
export const isFramework = (file: string): boolean => FRAMEWORK.test(file);

export const isPackage = (file: string): boolean => /node_modules[\\/]/.test(file) && !isFramework(file);
